; RUN: %opt -passes=hipspire-memory-intrinsics %s | FileCheck %s --implicit-check-not='call void @llvm.mem'
; RUN: %host-opt -passes=hipspire-memory-intrinsics %s | lli | FileCheck %s --check-prefix=OUTPUT

; CHECK-LABEL: @short_move(
; CHECK-COUNT-3: load i32
; CHECK-NOT: load
; CHECK-COUNT-3: store i32
; CHECK-NEXT: ret void
define void @short_move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @long_fill(
; CHECK: unit:
; CHECK: store volatile i64 72340172838076673,
; CHECK: icmp eq i64 %{{.*}}, 128
define void @long_fill(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 8 %to, i8 1, i64 1024, i1 true)
  ret void
}

; CHECK-LABEL: @between_spaces(
; CHECK: icmp eq i64 %{{.*}}, 0
; CHECK: load i8, ptr addrspace(1)
; CHECK: store i8 %{{.*}}, ptr addrspace(3)
define void @between_spaces(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %size) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %size, i1 false)
  ret void
}

@text = global [9 x i8] c"abcdefgh\00"

define void @move_and_print(i64 %to, i64 %from, i64 %size) {
  %target = getelementptr i8, ptr @text, i64 %to
  %source = getelementptr i8, ptr @text, i64 %from
  call void @llvm.memmove.p0.p0.i64(ptr %target, ptr %source, i64 %size, i1 false)
  call i32 @puts(ptr @text)
  ret void
}

; OUTPUT: abcdefgh
; OUTPUT-NEXT: ababcdeh
; OUTPUT-NEXT: babcddeh
define i32 @main() {
  call void @move_and_print(i64 2, i64 0, i64 0)
  call void @move_and_print(i64 2, i64 0, i64 5)
  call void @move_and_print(i64 0, i64 1, i64 5)
  ret i32 0
}

declare i32 @puts(ptr)
