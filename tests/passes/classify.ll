; RUN: %opt -passes=hipspire-classify %s | FileCheck %s

; CHECK: @independent() [[NONE:#[0-9]+]]
define ptx_kernel void @independent() {
  call i32 @__hipspire_thread_id_x()
  ret void
}

; CHECK: @barrier_after_a_join() [[BARRIERS:#[0-9]+]]
define ptx_kernel void @barrier_after_a_join() {
  %thread = call i32 @__hipspire_thread_id_x()
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %alone, label %join
alone:
  br label %join
join:
  call void @__hipspire_thread_barrier()
  ret void
}

; CHECK: @uniform_branch({{.*}}) [[BRANCHED:#[0-9]+]]
define ptx_kernel void @uniform_branch(i1 %wanted) {
  br i1 %wanted, label %meet, label %done
meet:
  call void @__hipspire_thread_barrier()
  br label %done
done:
  ret void
}

; Arguments, plain loads, the block's index and a barrier's count are the same for a whole block.
; CHECK: @uniform_loop({{.*}}) [[BRANCHED]]
define ptx_kernel void @uniform_loop(ptr %limit) {
  br label %loop
loop:
  %block = call i32 @__hipspire_thread_block_id_x()
  %thread = call i32 @__hipspire_thread_id_x()
  %count = call i32 @__hipspire_thread_barrier_count(i32 %thread)
  %sum = add i32 %block, %count
  %end = load i32, ptr %limit
  %more = icmp ult i32 %sum, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @ballot_of_all() [[WARPS:#[0-9]+]]
define ptx_kernel void @ballot_of_all() {
  call i32 @__hipspire_warp_ballot(i32 -1, i32 1)
  call void @__hipspire_thread_barrier()
  ret void
}

; CHECK: @early_return() [[DIVERGENT:#[0-9]+]]
define ptx_kernel void @early_return() {
  %thread = call i32 @thread_id()
  %beyond = icmp ugt i32 %thread, 99
  br i1 %beyond, label %leave, label %stay
leave:
  ret void
stay:
  call void @__hipspire_thread_barrier()
  ret void
}

; CHECK: @ballot_of_one_warp() [[DIVERGENT]]
define ptx_kernel void @ballot_of_one_warp() {
  %thread = call i32 @__hipspire_thread_id_x()
  %first = icmp ult i32 %thread, 32
  br i1 %first, label %vote, label %done
vote:
  call i32 @__hipspire_warp_ballot(i32 -1, i32 1)
  br label %done
done:
  ret void
}

; CHECK: @loop_steered_by_an_atomic({{.*}}) [[DIVERGENT]]
define ptx_kernel void @loop_steered_by_an_atomic(ptr %counter) {
  br label %loop
loop:
  call void @__hipspire_thread_barrier()
  %ticket = atomicrmw add ptr %counter, i32 1 monotonic
  %more = icmp ult i32 %ticket, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: @lockstep() [[DIVERGENT]]
define ptx_kernel void @lockstep() {
  call void @__hipspire_thread_lockstep()
  ret void
}

; CHECK: @polling() [[DIVERGENT]]
define ptx_kernel void @polling() {
  call void @__hipspire_thread_yield()
  ret void
}

; CHECK: [[NONE]] = { "hipspire-synchronisation"="none" }
; CHECK: [[BARRIERS]] = { "hipspire-synchronisation"="uniform-barriers" }
; CHECK: [[BRANCHED]] = { "hipspire-synchronisation"="nested-barriers" }
; CHECK: [[WARPS]] = { "hipspire-synchronisation"="uniform-warps" }
; CHECK: [[DIVERGENT]] = { "hipspire-synchronisation"="divergent" }

define i32 @thread_id() memory(none) {
  %thread = call i32 @__hipspire_thread_id_x()
  ret i32 %thread
}

declare i32 @__hipspire_thread_id_x() memory(none)
declare i32 @__hipspire_thread_block_id_x() memory(none)
declare void @__hipspire_thread_barrier()
declare i32 @__hipspire_thread_barrier_count(i32)
declare i32 @__hipspire_warp_ballot(i32, i32)
declare void @__hipspire_thread_lockstep()
declare void @__hipspire_thread_yield()
