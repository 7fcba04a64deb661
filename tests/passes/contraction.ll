; RUN: %opt -passes=hipspire-contraction %s | FileCheck %s

; CHECK-LABEL: @sum(
; CHECK-NEXT: [[FUSED:%.*]] = call float @llvm.fma.f32(float %a, float %b, float %c)
; CHECK-NEXT: ret float [[FUSED]]
define float @sum(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %c, %product
  ret float %sum
}

; CHECK-LABEL: @subtracted_product(
; CHECK-NEXT: [[NEGATED:%.*]] = fneg double %a
; CHECK-NEXT: call double @llvm.fma.f64(double [[NEGATED]], double %b, double %c)
define double @subtracted_product(double %a, double %b, double %c) {
  %product = fmul contract double %a, %b
  %difference = fsub contract double %c, %product
  ret double %difference
}

; CHECK-LABEL: @subtracted_addend(
; CHECK-NEXT: [[NEGATED:%.*]] = fneg float %c
; CHECK-NEXT: call float @llvm.fma.f32(float %a, float %b, float [[NEGATED]])
define float @subtracted_addend(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %difference = fsub contract float %product, %c
  ret float %difference
}

; Both operations must allow it, and afterwards neither does.
; CHECK-LABEL: @rounded(
; CHECK-NEXT: %product = fmul float %a, %b
; CHECK-NEXT: %sum = fadd float %product, %c
; CHECK-NEXT: %next = fmul float %sum, %b
; CHECK-NEXT: %last = fadd float %next, %c
define float @rounded(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %c
  %next = fmul contract float %sum, %b
  %last = fadd float %next, %c
  ret float %last
}
