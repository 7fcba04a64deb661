; An index that is divided by multiplying, and scaled by a tensor's stride, makes a plain load where
; a vector lies in one row. What a uniform loop finds is uniform, though it starts unset.
; RUN: hipspire-jit %s --block=64,1,1 | FileCheck %s

; CHECK: define void @hipspire_entry
; CHECK-DAG: load <32 x float>, ptr addrspace(1)
; CHECK-DAG: @llvm.masked.gather.v32f32
; CHECK-DAG: store <32 x float>

declare i32 @__hipspire_thread_id_x()

define spir_kernel void @repeat(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %starts, i32 %factor, i32 %shift, i32 %width, i64 %stride) {
entry:
  %x = call i32 @__hipspire_thread_id_x()
  br label %search
search:
  %step = phi i32 [ 0, %entry ], [ %next, %search ]
  %before = phi i32 [ undef, %entry ], [ %start, %search ]
  %startAt = getelementptr i32, ptr addrspace(1) %starts, i32 %step
  %candidate = load i32, ptr addrspace(1) %startAt
  %fits = icmp ult i32 %candidate, %width
  %start = select i1 %fits, i32 %candidate, i32 %before
  %next = add i32 %step, 1
  %goesOn = icmp ne i32 %candidate, 0
  br i1 %goesOn, label %search, label %copy
copy:
  %i = add i32 %start, %x
  %long = zext i32 %i to i64
  %longFactor = zext i32 %factor to i64
  %product = mul i64 %long, %longFactor
  %upper = lshr i64 %product, 32
  %high = trunc i64 %upper to i32
  %sum = add i32 %high, %i
  %row = lshr i32 %sum, %shift
  %rowStart = mul i32 %row, %width
  %column = sub i32 %i, %rowStart
  %longColumn = zext i32 %column to i64
  %offset = mul i64 %longColumn, %stride
  %from = getelementptr float, ptr addrspace(1) %in, i64 %offset
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i64 %long
  store float %value, ptr addrspace(1) %to
  ret void
}
