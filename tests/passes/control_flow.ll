; RUN: %opt -passes=hipspire-control-flow %s | FileCheck %s --implicit-check-not=llvm.loop \
; RUN:   --implicit-check-not=dead: --implicit-check-not='call void @__hipspire'

; CHECK-LABEL: @order(
; CHECK: first:
; CHECK: second:
define void @order() {
  br label %first
second:
  ret void
dead:
  br label %second
first:
  br label %second
}

; CHECK-LABEL: @parallel_edges(
; CHECK: i32 1, label %[[EDGE:.*]]
; CHECK-NEXT: i32 2, label %[[EDGE]]
; CHECK: %result = phi i32 [ 7, %[[EDGE]] ], [ 8, %other ]{{$}}
define i32 @parallel_edges(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %result = phi i32 [ 7, %entry ], [ 7, %entry ], [ 8, %other ]
  ret i32 %result
}

; CHECK-LABEL: @loops(
; CHECK: rolled:
; CHECK-NEXT: call void @__hipspire_thread_keep_loop_rolled()
define void @loops(i1 %again) {
  br label %counted
counted:
  br i1 %again, label %counted, label %rolled, !llvm.loop !0
rolled:
  br i1 %again, label %rolled, label %done, !llvm.loop !2
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
