; RUN: %opt -passes=hipspire-intrinsics %s | FileCheck %s

; With constant operands an expansion folds, so these check what it computes.
; CHECK-LABEL: @values(
; CHECK-NEXT: store i32 -3,
; CHECK-NEXT: store i32 3,
; CHECK-NEXT: store i32 67305985,
; CHECK-NEXT: store i8 35,
; CHECK-NEXT: store i8 52,
; CHECK-NEXT: store i8 -128,
; CHECK-NEXT: store i8 0,
; CHECK-NEXT: store i8 -1,
; CHECK-NEXT: store { i8, i1 } { i8 -128, i1 true },
; CHECK-NEXT: store { i128, i1 } { i128 0, i1 true },
; CHECK-NEXT: store i1 true,
; CHECK-NEXT: store i1 false,
; CHECK-NEXT: store float -0.000000e+00,
; CHECK-NEXT: store float 0x7FF8000000000000,
; CHECK-NEXT: ret void
define void @values(ptr %out) {
  %least = call i32 @llvm.smin.i32(i32 -3, i32 2)
  store i32 %least, ptr %out
  %size = call i32 @llvm.abs.i32(i32 -3, i1 false)
  store i32 %size, ptr %out
  %swapped = call i32 @llvm.bswap.i32(i32 u0x01020304)
  store i32 %swapped, ptr %out
  %left = call i8 @llvm.fshl.i8(i8 u0x12, i8 u0x34, i8 12)
  store i8 %left, ptr %out
  %right = call i8 @llvm.fshr.i8(i8 u0x12, i8 u0x34, i8 8)
  store i8 %right, ptr %out
  %saturated = call i8 @llvm.sadd.sat.i8(i8 -100, i8 -100)
  store i8 %saturated, ptr %out
  %floor = call i8 @llvm.usub.sat.i8(i8 1, i8 2)
  store i8 %floor, ptr %out
  %order = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1)
  store i8 %order, ptr %out
  %product = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 -128, i8 -1)
  store { i8, i1 } %product, ptr %out
  %wide = call { i128, i1 } @llvm.umul.with.overflow.i128(i128 18446744073709551616, i128 18446744073709551616)
  store { i128, i1 } %wide, ptr %out
  %negative_zero = call i1 @llvm.is.fpclass.f32(float -0.0, i32 32)
  store i1 %negative_zero, ptr %out
  %positive_zero = call i1 @llvm.is.fpclass.f32(float -0.0, i32 64)
  store i1 %positive_zero, ptr %out
  %zero = call float @llvm.minimum.f32(float 0.0, float -0.0)
  store float %zero, ptr %out
  %nan = call float @llvm.maximum.f32(float 0x7FF8000000000000, float 1.0)
  store float %nan, ptr %out
  ret void
}

; CHECK-LABEL: @narrow_count(
; CHECK-NEXT: zext i16 %x to i32
; CHECK-NEXT: [[COUNT:%.*]] = call i32 @llvm.ctlz.i32(
; CHECK-NEXT: sub i32 [[COUNT]], 16
define i16 @narrow_count(i16 %x) {
  %count = call i16 @llvm.ctlz.i16(i16 %x, i1 true)
  ret i16 %count
}

; CHECK-LABEL: @hints_go_and_exact_operations_stay(
; CHECK-NEXT: %root = call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: call float @llvm.fma.f32(float %root, float %x, float %x)
; CHECK-NEXT: ret i1 %test
define i1 @hints_go_and_exact_operations_stay(ptr %p, float %x, i1 %test) {
  call void @llvm.assume(i1 %test)
  call void @llvm.lifetime.start.p0(i64 4, ptr %p)
  %likely = call i1 @llvm.expect.i1(i1 %test, i1 true)
  %root = call float @llvm.sqrt.f32(float %x)
  %fused = call float @llvm.fmuladd.f32(float %root, float %x, float %x)
  ret i1 %likely
}
