; RUN: %opt -passes=hipspire-short-branches %s | FileCheck %s

; A step in merging two sorted lists.
; CHECK-LABEL: @merge(
; CHECK-NOT: br i1
; CHECK: [[I:%.*]] = select i1 %is_less, i32 %i1, i32 %i
; CHECK: select i1 %is_equal, i32 %i2, i32 [[I]]
; CHECK-NOT: br i1
; CHECK: ret
define i32 @merge(i32 %a, i32 %b, i32 %i, i32 %j, i32 %count) {
  %is_equal = icmp eq i32 %a, %b
  br i1 %is_equal, label %equal, label %other
other:
  %is_less = icmp slt i32 %a, %b
  br i1 %is_less, label %less, label %greater
less:
  %i1 = add i32 %i, 1
  br label %join
greater:
  %j1 = add i32 %j, 1
  br label %join
equal:
  %i2 = add i32 %i, 2
  %j2 = add i32 %j, 2
  %count2 = add i32 %count, 1
  br label %join
join:
  %next_i = phi i32 [ %i1, %less ], [ %i, %greater ], [ %i2, %equal ]
  %next_j = phi i32 [ %j, %less ], [ %j1, %greater ], [ %j2, %equal ]
  %next_count = phi i32 [ %count, %less ], [ %count, %greater ], [ %count2, %equal ]
  %sum = add i32 %next_i, %next_j
  %result = add i32 %sum, %next_count
  ret i32 %result
}

; CHECK-LABEL: @guarded(
; CHECK: br i1 %may
define i32 @guarded(i1 %may, ptr %data) {
entry:
  br i1 %may, label %read, label %join
read:
  %value = load i32, ptr %data
  br label %join
join:
  %result = phi i32 [ %value, %read ], [ 0, %entry ]
  ret i32 %result
}
