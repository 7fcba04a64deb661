; RUN: %opt -passes=hipspire-aggregate-results %s | FileCheck %s

; CHECK-LABEL: define internal void @pair(i32 %0, ptr %1) {
; CHECK: store [2 x i32] %both, ptr %1
; CHECK-NEXT: ret void
define internal [2 x i32] @pair(i32 %x) memory(none) {
  %both = insertvalue [2 x i32] zeroinitializer, i32 %x, 1
  ret [2 x i32] %both
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT: [[SLOT:%.*]] = alloca [2 x i32]
; CHECK-NEXT: call void @pair(i32 %x, ptr [[SLOT]])
; CHECK-NEXT: [[BOTH:%.*]] = load [2 x i32], ptr [[SLOT]]
; CHECK-NEXT: extractvalue [2 x i32] [[BOTH]], 1
define i32 @caller(i32 %x) {
  %both = call [2 x i32] @pair(i32 %x)
  %second = extractvalue [2 x i32] %both, 1
  ret i32 %second
}
