; RUN: %opt -passes='hipspire-inline-ptx,function(sroa,simplifycfg,instsimplify,adce)' %s | FileCheck %s

; CHECK-LABEL: @with_a_constant(
; CHECK: [[SUM:%.*]] = add i32 %x, -5
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @with_a_constant(i32 %x) {
  %sum = call i32 asm "add.s32 $0, $1, $2;", "=r,r,n"(i32 %x, i32 -5)
  ret i32 %sum
}

; A register that is declared outside braces lasts into the next statement.
; CHECK-LABEL: @across_statements(
; CHECK: ret i64 %x
define i64 @across_statements(i64 %x) {
  call void asm sideeffect ".reg .b64 kept; mov.b64 kept, $0;", "l"(i64 %x)
  %y = call i64 asm sideeffect "mov.b64 $0, kept;", "=l"()
  ret i64 %y
}

define i32 @add_with_carry(i32 %x) {
  %sum = call i32 asm sideeffect "addc.u32 $0, $1, 0;", "=r,r"(i32 %x)
  ret i32 %sum
}

; CHECK-LABEL: @carry_through_a_call(
; CHECK-NOT: call
; CHECK: icmp ult
; CHECK-NOT: call
; CHECK: ret i32
define i32 @carry_through_a_call(i32 %x, i32 %y) {
  %low = call i32 asm sideeffect "add.cc.u32 $0, $1, $2;", "=r,r,r"(i32 %x, i32 %y)
  %high = call i32 @add_with_carry(i32 %x)
  ret i32 %high
}

; CHECK-LABEL: @qualifiers(
; CHECK: load atomic i32, ptr addrspace(1) {{.*}} syncscope("device") acquire
; CHECK: fence syncscope("block") seq_cst
; CHECK: store volatile i32
define void @qualifiers(ptr %p) {
  call void asm sideeffect "{.reg .b32 t; ld.acquire.gpu.global.u32 t, [$0]; membar.cta; st.volatile.u32 [$0+4], t;}", "l"(ptr %p)
  ret void
}

; Nothing of a statement that fails is kept, but for the reason.
; CHECK-LABEL: @refused(
; CHECK-NEXT: asm {{.*}} [[UNKNOWN:#[0-9]+]]
; CHECK-NEXT: asm {{.*}} [[MODIFIER:#[0-9]+]]
; CHECK-NEXT: asm {{.*}} [[SYNTAX:#[0-9]+]]
; CHECK-NEXT: asm {{.*}} [[SIZE:#[0-9]+]]
; CHECK-NEXT: ret void
define void @refused(ptr %p, i32 %x) {
  call void asm sideeffect "st.u32 [$0], 1; wgmma.fence.sync.aligned;", "l"(ptr %p)
  call i32 asm sideeffect "add.wrong.s32 $0, $1, 1;", "=r,r"(i32 %x)
  call i32 asm sideeffect "add.s32 $0 $1;", "=r,r"(i32 %x)
  call i32 asm sideeffect "add.s64 $0, $1, 1;", "=r,r"(i32 %x)
  ret void
}
; CHECK: [[UNKNOWN]] = {{.*}} the instruction 'wgmma.fence.sync.aligned' is not supported
; CHECK: [[MODIFIER]] = {{.*}} the instruction 'add.wrong.s32' is not supported
; CHECK: [[SYNTAX]] = {{.*}} expected ';' before '$1;'
; CHECK: [[SIZE]] = {{.*}} in 'add.s64', the register '$1' has the wrong size
