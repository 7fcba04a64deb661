; RUN: %opt -passes=hipspire-thread-exit %s | FileCheck %s --implicit-check-not=noreturn

; CHECK-LABEL: @kernel(
; CHECK: leave:
; CHECK-NEXT: store i32 1
; CHECK-NEXT: ret void
; CHECK: stay:
; CHECK-NEXT: store i32 3
define ptx_kernel void @kernel(i1 %leaves, ptr %out) {
entry:
  br i1 %leaves, label %leave, label %stay
leave:
  store i32 1, ptr %out
  call void @__hipspire_exit_thread()
  store i32 2, ptr %out
  br label %stay
stay:
  %value = phi i32 [ 2, %leave ], [ 3, %entry ]
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @always_exits(
; CHECK-NEXT: ret void
define ptx_kernel void @always_exits() noreturn {
  call void @__hipspire_exit_thread()
  unreachable
}

declare void @__hipspire_exit_thread()
