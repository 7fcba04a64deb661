; RUN: %opt -passes='hipspire-member-arrays,function(adce,sroa,instcombine<no-verify-fixpoint>)' %s | FileCheck %s

%Iterator = type { i32, [2 x i32] }

; CHECK-LABEL: @reads(
; CHECK-NOT: alloca
; CHECK: select i1 %{{.*}}, i32 10, i32 20
define i32 @reads(i64 %step) {
  %object = alloca %Iterator
  store %Iterator { i32 7, [2 x i32] [i32 10, i32 20] }, ptr %object
  %index = and i64 %step, 1
  %element = getelementptr %Iterator, ptr %object, i64 0, i32 1, i64 %index
  %value = load i32, ptr %element
  ret i32 %value
}

; The second index is loaded through the first.
; CHECK-LABEL: @writes(
; CHECK-NOT: alloca
; CHECK: select i1 %first, i32 0, i32 5
define i32 @writes(i1 %first) {
  %object = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 0], ptr %object
  %index = zext i1 %first to i64
  %element = getelementptr i32, ptr %object, i64 %index
  %next = load i32, ptr %element, !range !{i32 0, i32 2}
  %other = getelementptr i32, ptr %object, i32 %next
  store i32 5, ptr %other
  %second = getelementptr i32, ptr %object, i64 1
  %value = load i32, ptr %second
  ret i32 %value
}

; The checker must still see an access past the end.
; CHECK-LABEL: @may_overrun(
; CHECK: alloca
define i32 @may_overrun(i64 %step) {
  %object = alloca [2 x i32]
  store [2 x i32] [i32 10, i32 20], ptr %object
  %index = and i64 %step, 3
  %element = getelementptr i32, ptr %object, i64 %index
  %value = load i32, ptr %element
  ret i32 %value
}
