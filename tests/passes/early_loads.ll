; RUN: %opt -passes=hipspire-early-loads %s | FileCheck %s

; CHECK-LABEL: @kernel(
; CHECK-NEXT: %address =
; CHECK-NEXT: %free = load
; CHECK-NEXT: %quotient = fdiv
; CHECK-NEXT: %index =
; CHECK-NEXT: %element =
; CHECK-NEXT: %dependent = load
; CHECK-NEXT: store
; CHECK-NEXT: %overwritten = load
define void @kernel(ptr addrspace(1) %data, i64 %i, float %x) {
  %quotient = fdiv float 1.0, %x
  %address = getelementptr float, ptr addrspace(1) %data, i64 %i
  %free = load float, ptr addrspace(1) %address
  %index = fptoui float %quotient to i64
  %element = getelementptr float, ptr addrspace(1) %data, i64 %index
  %dependent = load float, ptr addrspace(1) %element
  store float %quotient, ptr addrspace(1) %data
  %overwritten = load float, ptr addrspace(1) %address
  ret void
}
