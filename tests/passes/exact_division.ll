; RUN: %opt -passes=hipspire-exact-division %s | FileCheck %s

; CHECK-LABEL: @exact(
; CHECK-NEXT: [[QUOTIENT:%.*]] = call float @__hipspire_exact_divide(float %a, float %b)
; CHECK-NEXT: [[ROOT:%.*]] = call float @__hipspire_exact_sqrt(float [[QUOTIENT]])
; CHECK-NEXT: ret float [[ROOT]]
define float @exact(float %a, float %b) {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  ret float %root
}

; OpenCL rounds doubles correctly.
; CHECK-LABEL: @fast_or_double(
; CHECK-NEXT: fdiv arcp float
; CHECK-NEXT: call afn float @llvm.sqrt.f32
; CHECK-NEXT: fdiv double
define void @fast_or_double(float %a, double %b) {
  %quotient = fdiv arcp float 1.0, %a
  %root = call afn float @llvm.sqrt.f32(float %a)
  %wide = fdiv double 1.0, %b
  ret void
}
