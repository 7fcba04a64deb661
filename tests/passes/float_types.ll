; RUN: %opt -passes=hipspire-float-types %s | FileCheck %s --implicit-check-not='{{ (half|bfloat)}}'

; CHECK-LABEL: @sum(
; CHECK-NEXT: [[BITS:%.*]] = load i16, ptr %p
; CHECK-NEXT: [[X:%.*]] = call float @__hipspire_half_to_float(i16 [[BITS]])
; CHECK-NEXT: [[ONE:%.*]] = call float @__hipspire_half_to_float(i16 15360)
; CHECK-NEXT: fadd float [[X]], [[ONE]]
; CHECK: [[SUM:%.*]] = call i16 @__hipspire_half_from_float(
; CHECK-NEXT: store i16 [[SUM]], ptr %p
define void @sum(ptr %p) {
  %x = load half, ptr %p
  %sum = fadd half %x, 1.0
  store half %sum, ptr %p
  ret void
}

; Ties go to the even neighbour: 1 + 2^-8 down to 1, and 1 + 3 * 2^-8 up to 1 + 2^-6.
; CHECK-LABEL: @ties(
; CHECK-NEXT: store i16 16256,
; CHECK-NEXT: store i16 16258,
; CHECK-NEXT: ret float 3.000000e+00
define float @ties(ptr %p) {
  %down = fptrunc float 1.00390625 to bfloat
  store bfloat %down, ptr %p
  %up = fptrunc float 1.01171875 to bfloat
  store bfloat %up, ptr %p
  %product = fmul bfloat 1.5, 2.0
  %result = fpext bfloat %product to float
  ret float %result
}

; 1 + 2^-8 + 2^-40 is just above a tie. Rounding it to the nearest float first would lose that.
; RUN: %opt -passes=hipspire-float-types,instsimplify %s | FileCheck %s --check-prefix=DOUBLE
; DOUBLE: ret i16 16257
define i16 @from_double() {
  %rounded = fptrunc double 0x3FF0100000001000 to bfloat
  %bits = bitcast bfloat %rounded to i16
  ret i16 %bits
}
