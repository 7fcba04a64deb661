; RUN: %opt -passes=hipspire-memory-types %s | FileCheck %s

; CHECK: @halves = addrspace(3) global [3 x i16] undef, align 2
; CHECK: @floats = addrspace(3) global [3 x float] undef
@halves = addrspace(3) global [3 x half] undef, align 2
@floats = addrspace(3) global [3 x float] undef

; CHECK-LABEL: @slots(
; CHECK-NEXT: %wide = alloca [2 x i64], align 16
; CHECK-NEXT: %empty = alloca [1 x i8], align 1
; CHECK-NEXT: %counted = alloca [5 x i32], align 4
; CHECK-NEXT: %with_double = alloca [2 x i64], align 8
; CHECK-NEXT: %plain = alloca { i32, float }
; CHECK-NEXT: store i16 0, ptr addrspace(3) @halves
define void @slots() {
  %wide = alloca i128, align 16
  %empty = alloca [0 x i8], align 1
  %counted = alloca i32, i32 5, align 4
  %with_double = alloca { i32, double }, align 8
  %plain = alloca { i32, float }
  store i16 0, ptr addrspace(3) @halves
  ret void
}

; CHECK-LABEL: @addresses(
; CHECK-NEXT: [[OFFSET:%.*]] = mul nsw i64 %i, 16
; CHECK-NEXT: [[ELEMENT:%.*]] = getelementptr inbounds i8, ptr %p, i64 [[OFFSET]]
; CHECK-NEXT: getelementptr float, ptr [[ELEMENT]], i64 %i
define ptr @addresses(ptr %p, i64 %i) {
  %element = getelementptr inbounds <3 x float>, ptr %p, i64 %i
  %part = getelementptr float, ptr %element, i64 %i
  ret ptr %part
}
