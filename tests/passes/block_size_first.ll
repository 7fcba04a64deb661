; RUN: %opt -passes=hipspire-block-size-first %s | FileCheck %s

; CHECK: %size =
; CHECK-NEXT: %block =
define i32 @first_thread() {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul i32 %block, %size
  ret i32 %first
}
