; RUN: %opt -passes=hipspire-generic-pointers %s | FileCheck %s --implicit-check-not='addrspace(4)'

; The local pointer gets its tag. Nothing private is ever generic, so no case is for that.
; CHECK-LABEL: @either(
; CHECK: or i64 %{{.*}}, -9223372036854775808
; CHECK: switch i64 %{{.*}}, label
; CHECK-NEXT: i64 2, label
; CHECK-NEXT: ]
; CHECK: load i32, ptr addrspace(3)
; CHECK: load i32, ptr addrspace(1)
define i32 @either(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %which) {
  %first = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %second = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %chosen = select i1 %which, ptr addrspace(4) %first, ptr addrspace(4) %second
  %value = load i32, ptr addrspace(4) %chosen
  ret i32 %value
}

; No local or private pointer escapes, so one from memory is global.
; CHECK-LABEL: @stored(
; CHECK-NOT: switch
; CHECK: store i32 1, ptr addrspace(1)
define void @stored(ptr addrspace(1) %link) {
  %target = load ptr addrspace(4), ptr addrspace(1) %link
  store i32 1, ptr addrspace(4) %target
  ret void
}

; CHECK-LABEL: @member_of_null(
; CHECK-NOT: addrspacecast
; CHECK: ret void
define void @member_of_null(ptr addrspace(1) %out) {
  store ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) null to ptr addrspace(4)), i64 8), ptr addrspace(1) %out
  ret void
}
