; RUN: %opt -passes=hipspire-link-library %s -o %t
; RUN: FileCheck %s < %t
; RUN: FileCheck %s --check-prefix=UNUSED < %t

; UNUSED-NOT: {{@malloc|@alias|comdat}}

$helper = comdat any
@alias = alias void (), ptr @helper

; CHECK: define ptx_kernel void @kernel()
; CHECK-NEXT: call void @helper()
define weak_odr ptx_kernel void @kernel() {
  call void @alias()
  call void @__hipspire_thread_barrier()
  call void @nowhere()
  call void @__hipspire_trap()
  ret void
}

; CHECK: define internal void @local() [[LOCAL:#[0-9]+]]
@address = global ptr @local
define internal void @local() {
  ret void
}

; CHECK: define internal void @helper()
define linkonce_odr hidden void @helper() comdat {
  ret void
}

; CHECK-DAG: declare void @__hipspire_thread_barrier()
; CHECK-DAG: declare void @nowhere()
; CHECK-DAG: define internal void @__hipspire_trap()
; CHECK: attributes [[LOCAL]] = { "hipspire-file-local" }
; CHECK: attributes {{.*}}"hipspire-lock-free"
declare void @__hipspire_thread_barrier()
declare void @nowhere()
declare void @__hipspire_trap()
