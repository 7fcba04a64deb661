; RUN: %opt -passes=hipspire-sine-and-cosine %s | FileCheck %s

declare float @__hipspire_math_sinf(float)
declare float @__hipspire_math_cosf(float)

; CHECK-LABEL: @pair(
; CHECK: call void @__nv_sincosf(float %x, ptr [[SINE_AT:%.*]], ptr [[COSINE_AT:%.*]])
; CHECK-NEXT: [[SINE:%.*]] = load float, ptr [[SINE_AT]]
; CHECK-NEXT: [[COSINE:%.*]] = load float, ptr [[COSINE_AT]]
; CHECK-NEXT: %other = call float @__hipspire_math_sinf(float [[COSINE]])
; CHECK-NEXT: fdiv float [[SINE]], %other
define float @pair(float %x) {
  %cosine = call float @__hipspire_math_cosf(float %x)
  %other = call float @__hipspire_math_sinf(float %cosine)
  %sine = call float @__hipspire_math_sinf(float %x)
  %result = fdiv float %sine, %other
  ret float %result
}

; CHECK-LABEL: @one_or_the_other(
; CHECK-NOT: call void @__nv_sincosf
define float @one_or_the_other(float %x, i1 %wants_sine) {
  br i1 %wants_sine, label %yes, label %no
yes:
  %sine = call float @__hipspire_math_sinf(float %x)
  ret float %sine
no:
  %cosine = call float @__hipspire_math_cosf(float %x)
  ret float %cosine
}
