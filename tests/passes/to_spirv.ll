; RUN: %opt -passes=hipspire-to-spirv %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='{{sret|dereferenceable|!range}}' < %t.ll
; RUN: opt %t.ll -o %t.bc && llvm-spirv-19 %t.bc -o %t.spv && spirv-val %t.spv

; CHECK: target triple = "spir64-unknown-unknown"

; CHECK: @shared = internal addrspace(3) global i32 undef
@shared = addrspace(3) global i32 undef

; Generic pointers get SPIR-V's number, and constant memory is global.
; CHECK: define internal spir_func void @helper(ptr addrspace(4) [[OUT:%.*]], ptr addrspace(1) [[IN:%.*]])
; CHECK-NEXT: load i32, ptr addrspace(1) [[IN]]
; CHECK-NEXT: store i32 %value, ptr addrspace(4) [[OUT]]
define internal void @helper(ptr sret(i32) dereferenceable(4) %out, ptr addrspace(4) %in) {
  %value = load i32, ptr addrspace(4) %in, !range !{i32 0, i32 9}
  store i32 %value, ptr %out
  ret void
}

; CHECK: define spir_kernel void @kernel(ptr addrspace(1) %in)
; CHECK-NEXT: %slot = alloca i32
; CHECK-NEXT: [[SLOT:%.*]] = addrspacecast ptr %slot to ptr addrspace(4)
; CHECK-NEXT: call spir_func void @helper(ptr addrspace(4) [[SLOT]], ptr addrspace(1) %in)
; CHECK-NEXT: addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
define ptx_kernel void @kernel(ptr addrspace(1) %in) {
  %slot = alloca i32
  %constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  call void @helper(ptr sret(i32) %slot, ptr addrspace(4) %constant)
  store i32 0, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  ret void
}
