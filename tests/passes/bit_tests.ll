; RUN: %opt -passes='hipspire-bit-tests,function(early-cse,adce)' %s | FileCheck %s

; CHECK-LABEL: @peers(
; CHECK-NEXT: [[MASKED:%.*]] = call i32 asm "and.b32 $0, $1, $2;", "=r,r,n"(i32 %label, i32 8)
; CHECK-NEXT: [[SET:%.*]] = icmp ne i32 [[MASKED]], 0
; CHECK-NEXT: %votes = call i32 @vote(i1 [[SET]])
; CHECK-NEXT: [[OTHERS:%.*]] = xor i32 %votes, -1
; CHECK-NEXT: select i1 [[SET]], i32 %votes, i32 [[OTHERS]]
define i32 @peers(i32 %label) {
  %shifted = lshr i32 %label, 3
  %bit = and i32 %shifted, 1
  %set = trunc i32 %shifted to i1
  %votes = call i32 @vote(i1 %set)
  %flip = add i32 %bit, -1
  %peers = xor i32 %votes, %flip
  ret i32 %peers
}

; CHECK-LABEL: @clear(
; CHECK-NEXT: [[MASKED:%.*]] = call i32 asm {{.*}}(i32 %word, i32 1024)
; CHECK-NEXT: [[SET:%.*]] = icmp ne i32 [[MASKED]], 0
; CHECK-NEXT: xor i1 [[SET]], true
define i1 @clear(i32 %word) {
  %bit = and i32 %word, 1024
  %clear = icmp eq i32 %bit, 0
  ret i1 %clear
}

declare i32 @vote(i1)

; CHECK-LABEL: @spread_signs(
; CHECK: call i32 @llvm.nvvm.prmt(i32 %word, i32 %word, i32 47768)
define i32 @spread_signs(i32 %word) {
  %shifted = lshr i32 %word, 7
  %signs = and i32 %shifted, 16843009
  %masks = mul i32 %signs, 255
  ret i32 %masks
}

; CHECK-LABEL: @is_finite(
; CHECK: [[SIZE:%.*]] = call float @llvm.nvvm.fabs.f(float %x)
; CHECK-NEXT: fcmp one float [[SIZE]]
define i1 @is_finite(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %finite = fcmp one float %size, 0x7FF0000000000000
  ret i1 %finite
}
