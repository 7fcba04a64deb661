; A kernel with vector types stays scalar, so the device library's functions must bring none.
; RUN: hipspire-jit %s --block=64,1,1 --isa=avx2 | FileCheck %s

; CHECK: @hipspire_remark = {{.*}}runs in vectors

declare i32 @__hipspire_thread_id_x()
declare i32 @__hipspire_integer_dp4a(i32, i32, i32)
declare i32 @__hipspire_integer_byte_perm(i32, i32, i32)
declare i32 @__hipspire_half_add2(i32, i32)

define spir_kernel void @packed(ptr addrspace(1) %data, i32 %other) {
  %x = call i32 @__hipspire_thread_id_x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %x
  %value = load i32, ptr addrspace(1) %at
  %dot = call i32 @__hipspire_integer_dp4a(i32 %value, i32 %other, i32 0)
  %bytes = call i32 @__hipspire_integer_byte_perm(i32 %value, i32 %other, i32 %dot)
  %sum = call i32 @__hipspire_half_add2(i32 %bytes, i32 %other)
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
