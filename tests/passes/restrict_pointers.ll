; RUN: %opt -passes=hipspire-restrict-pointers %s | FileCheck %s

; CHECK: @kernel(ptr noalias readonly "hipspire-restrict" %read,
; CHECK-SAME: ptr "hipspire-restrict" %written, ptr readonly %plain)
define ptx_kernel void @kernel(ptr readonly "hipspire-restrict" %read,
                               ptr "hipspire-restrict" %written, ptr readonly %plain) {
  ret void
}
