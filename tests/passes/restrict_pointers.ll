; RUN: %opt -passes=hipspire-restrict-pointers %s | FileCheck %s

; CHECK: @kernel(ptr noalias readonly "hipspire-restrict" %read,
; CHECK-SAME: ptr "hipspire-restrict" %written, ptr readonly %plain)
define ptx_kernel void @kernel(ptr readonly "hipspire-restrict" %read,
                               ptr "hipspire-restrict" %written, ptr readonly %plain) {
  store i32 0, ptr %written
  ret void
}

; CHECK: @numbers(ptr noalias readonly "hipspire-restrict" %tested,
; CHECK-SAME: ptr "hipspire-restrict" %rounded, ptr "hipspire-restrict" %polled)
define ptx_kernel void @numbers(ptr "hipspire-restrict" %tested, ptr "hipspire-restrict" %rounded,
                                ptr "hipspire-restrict" %polled) {
  %address = ptrtoint ptr %tested to i64
  %rest = and i64 %address, 15
  %is_aligned = icmp eq i64 %rest, 0
  %value = load i8, ptr %tested
  %inside = ptrtoint ptr %rounded to i64
  %start = and i64 %inside, -16
  %target = inttoptr i64 %start to ptr
  store i1 %is_aligned, ptr %target
  %flag = load volatile i8, ptr %polled
  ret void
}
