; RUN: %opt -passes=hipspire-vector-casts %s | FileCheck %s --implicit-check-not='bitcast <'
; RUN: %opt -passes=hipspire-vector-casts,instsimplify %s | FileCheck %s --check-prefix=VALUE

; CHECK-LABEL: @mask(
; CHECK-COUNT-3: extractelement <3 x i1> %flags
; CHECK: ret i3
define i3 @mask(<3 x i1> %flags) {
  %bits = bitcast <3 x i1> %flags to i3
  ret i3 %bits
}

; CHECK-LABEL: @scalars(
; CHECK-NEXT: %bits = bitcast float %x to i32
define i32 @scalars(float %x) {
  %bits = bitcast float %x to i32
  ret i32 %bits
}

; VALUE: ret <2 x i16> <i16 772, i16 258>
define <2 x i16> @split() {
  %parts = bitcast i32 u0x01020304 to <2 x i16>
  ret <2 x i16> %parts
}

; VALUE: ret <2 x i24> <i24 131073, i24 768>
define <2 x i24> @regrouped() {
  %parts = bitcast <3 x i16> <i16 1, i16 2, i16 3> to <2 x i24>
  ret <2 x i24> %parts
}
