; RUN: %opt -passes=hipspire-empty-assembly %s | FileCheck %s

; CHECK-LABEL: @f(
; CHECK-NEXT: call void asm sideeffect "pmevent 1;"
; CHECK-NEXT: ret void
define void @f() {
  call void asm sideeffect " ", "~{memory}"()
  call void asm sideeffect "pmevent 1;", ""()
  ret void
}
