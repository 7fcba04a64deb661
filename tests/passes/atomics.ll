; RUN: %unpack
; RUN: %opt -passes=hipspire-atomics good.ll | FileCheck %s --implicit-check-not='{{atomicrmw|cmpxchg}}'
; RUN: not %opt -passes=hipspire-atomics wide.ll 2>&1 | FileCheck %s --check-prefix=WIDE

;--- good.ll
; An import ends with the address space and the scope.
; CHECK-LABEL: @relaxed(
; CHECK-NEXT: [[SHARED:%.*]] = ptrtoint ptr addrspace(3) %shared to i64
; CHECK-NEXT: call i32 @__hipspire_atomic_add_u32(i64 [[SHARED]], i32 -5, i32 3, i32 0)
; CHECK-NEXT: [[GLOBAL:%.*]] = ptrtoint ptr addrspace(1) %global to i64
; CHECK-NEXT: call double @__hipspire_atomic_add_f64(i64 [[GLOBAL]], double 1.000000e+00, i32 1, i32 1)
; CHECK-NEXT: store i32 0, ptr addrspace(1) %global
define void @relaxed(ptr addrspace(3) %shared, ptr addrspace(1) %global) {
  atomicrmw sub ptr addrspace(3) %shared, i32 5 syncscope("block") monotonic
  atomicrmw fadd ptr addrspace(1) %global, double 1.0 syncscope("device") monotonic
  store i32 0, ptr addrspace(1) %global
  ret void
}

; CHECK-LABEL: @ordered(
; CHECK-NEXT: ptrtoint
; CHECK-NEXT: call void @__hipspire_thread_fence(i32 2)
; CHECK-NEXT: call void @__hipspire_atomic_store_u32(
; CHECK-NEXT: ptrtoint
; CHECK-NEXT: call i64 @__hipspire_atomic_load_u64(
; CHECK-NEXT: call void @__hipspire_thread_fence(i32 2)
; CHECK-NEXT: call void @__hipspire_thread_fence(i32 0)
define void @ordered(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  load atomic i64, ptr %p acquire, align 8
  fence syncscope("block") seq_cst
  ret void
}

; CHECK-LABEL: @swap(
; CHECK: [[OLD:%.*]] = call i32 @__hipspire_atomic_swap_u32(i64 %{{.*}}, i32 7, i32 8, i32 0, i32 2)
; CHECK: icmp eq i32 [[OLD]], 7
define { i32, i1 } @swap(ptr %p) {
  %result = cmpxchg ptr %p, i32 7, i32 8 monotonic monotonic
  ret { i32, i1 } %result
}

; CHECK-LABEL: @part_of_a_word(
; CHECK: [[WORD:%.*]] = and i64 %{{.*}}, -4
; CHECK: call i32 @__hipspire_atomic_load_u32(i64 [[WORD]],
; CHECK: retry:
; CHECK: add i8
; CHECK: shl i32 255,
; CHECK: call i32 @__hipspire_atomic_swap_u32(i64 [[WORD]],
; CHECK: br i1 {{.*}}, label %retry
define i8 @part_of_a_word(ptr %p) {
  %old = atomicrmw add ptr %p, i8 1 monotonic
  ret i8 %old
}

; CHECK-LABEL: @without_an_import(
; CHECK: retry:
; CHECK: call float @llvm.maxnum.f32(
; CHECK: call i32 @__hipspire_atomic_swap_u32(
define float @without_an_import(ptr %p, float %x) {
  %old = atomicrmw fmax ptr %p, float %x monotonic
  ret float %old
}

;--- wide.ll
; WIDE: error: {{.*}}atomics wider than 64 bits are not supported
define void @wide(ptr %p) {
  atomicrmw xchg ptr %p, i128 1 monotonic
  ret void
}
