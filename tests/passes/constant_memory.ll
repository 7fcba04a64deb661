; RUN: %opt -passes='hipspire-constant-memory,function(adce)' %s | FileCheck %s

; CHECK: @hipspire_constants = external addrspace(4) constant [0 x i8], align 16

; CHECK-LABEL: @kernel(
; CHECK: [[FIXED:%.*]] = getelementptr i8, ptr addrspace(4) @hipspire_constants, i64 16
; CHECK: %first = load float, ptr addrspace(4) [[FIXED]]
; CHECK: %own = load float, ptr addrspace(1) %by_thread
; CHECK: %either = load float, ptr addrspace(1) %mixed
; CHECK: store ptr addrspace(1) %fixed, ptr addrspace(1) %out
; CHECK: [[WALKER:%.*]] = phi ptr addrspace(4) [ [[FIXED]], %entry ]
; CHECK: %each = load float, ptr addrspace(4) [[WALKER]]
define ptx_kernel void @kernel(ptr addrspace(1) %out, i1 %flag,
                               ptr addrspace(1) align 16 "hipspire-constants" %constants) {
entry:
  %fixed = getelementptr i8, ptr addrspace(1) %constants, i64 16
  %first = load float, ptr addrspace(1) %fixed
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %by_thread = getelementptr float, ptr addrspace(1) %fixed, i32 %thread
  %own = load float, ptr addrspace(1) %by_thread
  %mixed = select i1 %flag, ptr addrspace(1) %fixed, ptr addrspace(1) %out
  %either = load float, ptr addrspace(1) %mixed
  store ptr addrspace(1) %fixed, ptr addrspace(1) %out
  br label %loop
loop:
  %walker = phi ptr addrspace(1) [ %fixed, %entry ], [ %next, %loop ]
  %each = load float, ptr addrspace(1) %walker
  %next = getelementptr float, ptr addrspace(1) %walker, i64 1
  call void @use(float %first, float %own, float %either, float %each)
  br i1 %flag, label %loop, label %done
done:
  ret void
}

declare void @use(float, float, float, float)
