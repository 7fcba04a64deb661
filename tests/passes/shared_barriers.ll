; RUN: %opt -passes=hipspire-narrow-barriers %s | FileCheck %s
; RUN: %opt -passes=hipspire-narrow-barriers,hipspire-widen-barriers %s | FileCheck %s --check-prefix=WIDE

; WIDE-NOT: barrier_shared

; CHECK-LABEL: @tree(
; CHECK: call void @__hipspire_thread_barrier_shared()
; CHECK: load
; CHECK: call void @__hipspire_thread_barrier()
; CHECK: step:
; CHECK: call void @__hipspire_thread_barrier_shared()
define spir_kernel void @tree(ptr addrspace(1) %in, ptr addrspace(3) %cell, i1 %again) {
  call void @__hipspire_thread_barrier()
  %value = load i32, ptr addrspace(1) %in
  call void @__hipspire_thread_barrier()
  br label %step
step:
  store i32 %value, ptr addrspace(3) %cell
  call void @__hipspire_thread_barrier()
  br i1 %again, label %step, label %end
end:
  store i32 %value, ptr addrspace(1) %in
  ret void
}

; CHECK-LABEL: @access_in_the_round_before(
; CHECK-NOT: barrier_shared()
define spir_kernel void @access_in_the_round_before(ptr addrspace(4) %any, i1 %again) {
  br label %step
step:
  call void @__hipspire_thread_barrier()
  store i32 0, ptr addrspace(4) %any
  br i1 %again, label %step, label %end
end:
  call void @__hipspire_thread_barrier()
  call void @unknown()
  call void @__hipspire_thread_barrier()
  ret void
}

; CHECK: declare
declare void @unknown()
declare void @__hipspire_thread_barrier()
