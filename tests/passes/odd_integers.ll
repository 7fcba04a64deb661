; RUN: %unpack
; RUN: %opt -passes='hipspire-odd-integers,function(instsimplify)' good.ll | FileCheck %s --implicit-check-not='{{i(2|5|24|33|65)[ ,]}}'
; RUN: not %opt -passes=hipspire-odd-integers call.ll 2>&1 | FileCheck %s --check-prefix=CALL

;--- good.ll
; CHECK-LABEL: @narrow_switch(
; CHECK-NEXT: [[BYTE:%.*]] = trunc i32 %x to i8
; CHECK-NEXT: [[LOW:%.*]] = and i8 [[BYTE]], 3
; CHECK-NEXT: switch i8 [[LOW]], label %other [
; CHECK-NEXT:   i8 1, label %chosen
; CHECK-NEXT:   i8 3, label %chosen
define void @narrow_switch(i32 %x) {
  %low = trunc i32 %x to i2
  switch i2 %low, label %other [ i2 1, label %chosen
                                 i2 -1, label %chosen ]
chosen:
  ret void
other:
  ret void
}

; The fourth byte may belong to something else.
; CHECK-LABEL: @three_bytes(
; CHECK-NEXT: load i16, ptr %from
; CHECK: getelementptr inbounds i8, ptr %from, i64 2
; CHECK-NEXT: load i8,
; CHECK: store i16
; CHECK: store i8
; CHECK-NEXT: ret void
define void @three_bytes(ptr %to, ptr %from) {
  %value = load i24, ptr %from
  store i24 %value, ptr %to
  ret void
}

; CHECK-LABEL: @values(
; CHECK-NEXT: store i64 1,
; CHECK-NEXT: store i32 -3,
; CHECK-NEXT: store float -2.000000e+00,
; CHECK-NEXT: ret i1 true
define i1 @values(ptr %out) {
  %wrapped = add i33 -1, 2
  %sum = zext i33 %wrapped to i64
  store i64 %sum, ptr %out
  %divided = sdiv i5 -9, 3
  %quotient = sext i5 %divided to i32
  store i32 %quotient, ptr %out
  %shifted = ashr i5 -8, 2
  %number = sitofp i5 %shifted to float
  store float %number, ptr %out
  %less = icmp slt i65 -1, 0
  ret i1 %less
}

; CHECK-LABEL: @booleans(
; CHECK-NEXT: load i8, ptr %p
; CHECK: %both = and i1
; CHECK: add i8
; CHECK: store i8
define void @booleans(ptr %p, i1 %other) {
  %flag = load i1, ptr %p
  %both = and i1 %flag, %other
  %sum = add i1 %both, %other
  store i1 %sum, ptr %p
  ret void
}

;--- call.ll
; CALL: error: {{.*}}'elsewhere' on the type i24 is not supported in device code
define void @caller() {
  call i24 @elsewhere()
  ret void
}

declare i24 @elsewhere()
