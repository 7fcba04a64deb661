; RUN: %opt -passes='hipspire-cheap-sums,function(adce)' %s | FileCheck %s

; CHECK: [[HIDDEN:%.*]] = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %a)
; CHECK-NEXT: %remainder = urem i32 [[HIDDEN]], 3
; CHECK-NEXT: [[TERMS:%.*]] = add i32 %remainder, %b
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[TERMS]], -1
; CHECK: ret i32 [[SUM]]
define i32 @rank(i32 %a, i32 %b) {
  %remainder = urem i32 %a, 3
  %less = add nsw i32 %remainder, -1
  %sum = add i32 %b, %less
  br label %later
later:
  ret i32 %sum
}
