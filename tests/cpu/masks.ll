; Without mask registers, whole vectors and shared memory need no masked instruction. An index that
; was shifted up and down keeps its stride.
; RUN: hipspire-jit %s --block=64,1,1 --isa=avx2 | FileCheck %s

; CHECK: define void @hipspire_entry
; CHECK-DAG: load <32 x float>, ptr addrspace(1)
; CHECK-DAG: @llvm.masked.load.v32f32.p1
; CHECK-DAG: store <32 x float> {{.*}}, ptr addrspace(3)
; CHECK-NOT: @llvm.masked.store

@cells = addrspace(3) global [64 x float] undef

declare i32 @__hipspire_thread_id_x()

define spir_kernel void @stage(ptr addrspace(1) %in, i64 %first, i32 %count) {
  %x = call i32 @__hipspire_thread_id_x()
  %isInside = icmp ult i32 %x, %count
  br i1 %isInside, label %copy, label %done
copy:
  %lane = zext i32 %x to i64
  %long = add i64 %first, %lane
  %up = shl i64 %long, 32
  %next = add i64 %up, 4294967296
  %index = ashr exact i64 %next, 32
  %from = getelementptr float, ptr addrspace(1) %in, i64 %index
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(3) @cells, i64 %lane
  store float %value, ptr addrspace(3) %to
  br label %done
done:
  ret void
}
