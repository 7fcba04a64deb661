; RUN: %opt -passes=hipspire-force-inline %s | FileCheck %s

@shared = addrspace(3) global i32 undef

; CHECK: @synchronises() [[FORCED:#[0-9]+]]
define void @synchronises() noinline {
  call void @__hipspire_thread_barrier()
  ret void
}

; CHECK: define void @calls_one_that_does() [[FORCED]]
; CHECK-NEXT: call void @synchronises(){{$}}
define void @calls_one_that_does() {
  call void @synchronises() noinline
  ret void
}

; CHECK: @exits() [[FORCED]]
define void @exits() {
  call void @__hipspire_exit_thread()
  unreachable
}

; CHECK: @names_shared_memory() [[FORCED]]
define ptr @names_shared_memory() {
  ret ptr addrspacecast (ptr addrspace(3) @shared to ptr)
}

; CHECK: @takes_wide_integer(i128 %x) [[FORCED]]
define void @takes_wide_integer(i128 %x) {
  ret void
}

; CHECK: @ordinary(i64 %x) [[KEPT:#[0-9]+]]
define void @ordinary(i64 %x) noinline {
  ret void
}

; CHECK: @kernel() {
define ptx_kernel void @kernel() {
  call void @calls_one_that_does()
  ret void
}

; CHECK: [[FORCED]] = { alwaysinline }
; CHECK: [[KEPT]] = { noinline }

declare void @__hipspire_thread_barrier()
declare void @__hipspire_exit_thread()
