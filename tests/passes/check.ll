; RUN: %unpack
; RUN: %opt -passes=hipspire-check good.ll | FileCheck %s

; DEFINE: %{refuses} = not %opt -passes=hipspire-check
; RUN: %{refuses} assembly.ll 2>&1 | FileCheck assembly.ll --check-prefix=ERROR
; RUN: %{refuses} function.ll 2>&1 | FileCheck function.ll --check-prefix=ERROR
; RUN: %{refuses} variable.ll 2>&1 | FileCheck variable.ll --check-prefix=ERROR
; RUN: %{refuses} built_in.ll 2>&1 | FileCheck built_in.ll --check-prefix=ERROR
; RUN: %{refuses} variadic.ll 2>&1 | FileCheck variadic.ll --check-prefix=ERROR
; RUN: %{refuses} launch.ll 2>&1 | FileCheck launch.ll --check-prefix=ERROR
; RUN: %{refuses} array.ll 2>&1 | FileCheck array.ll --check-prefix=ERROR
; RUN: %{refuses} goto.ll 2>&1 | FileCheck goto.ll --check-prefix=ERROR
; RUN: %{refuses} type.ll 2>&1 | FileCheck type.ll --check-prefix=ERROR

;--- good.ll
; CHECK-LABEL: @portable(
; CHECK-NEXT: alloca [4 x i32]
; CHECK-NEXT: call i32 @__hipspire_thread_id_x()
; CHECK-NEXT: call i32 @llvm.ctpop.i32(
define void @portable() {
  %array = alloca [4 x i32]
  %thread = call i32 @__hipspire_thread_id_x()
  call i32 @llvm.ctpop.i32(i32 %thread)
  ret void
}

declare i32 @__hipspire_thread_id_x()

;--- assembly.ll
; ERROR: error: {{.*}}inline assembly is not supported in device code: 'pmevent 1;'
define void @f() {
  call void asm sideeffect "pmevent 1;\0Apmevent 2;", ""()
  ret void
}

;--- function.ll
; ERROR: error: {{.*}}undefined device function 'missing(int)'
define void @f() {
  call void @_Z7missingi(i32 0)
  ret void
}

declare void @_Z7missingi(i32)

;--- variable.ll
; ERROR: error: {{.*}}undefined device variable 'missing'
@missing = external addrspace(1) global i32

define void @f() {
  store i32 0, ptr addrspace(1) @missing
  ret void
}

;--- built_in.ll
; ERROR: error: {{.*}}the built-in 'llvm.returnaddress' is not supported in device code
define void @f() {
  call ptr @llvm.returnaddress(i32 0)
  ret void
}

;--- variadic.ll
; ERROR: error: {{.*}}functions with variable arguments are not supported in device code
define void @f(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

;--- launch.ll
; ERROR: error: {{.*}}launching the kernel 'child' from device code is not supported
define ptx_kernel void @child() {
  ret void
}

define void @f() {
  call void @child()
  ret void
}

;--- array.ll
; ERROR: error: {{.*}}arrays of variable length and alloca are not supported in device code
define void @f(i32 %size) {
  alloca i32, i32 %size
  ret void
}

;--- goto.ll
; ERROR: error: {{.*}}computed goto is not supported in device code
define void @f(ptr %target) {
  indirectbr ptr %target, [label %done]
done:
  ret void
}

;--- type.ll
; ERROR: error: {{.*}}the type fp128 is not supported in device code
define void @f(ptr %p) {
  load fp128, ptr %p
  ret void
}
