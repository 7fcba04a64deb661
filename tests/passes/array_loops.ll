; RUN: %opt -passes=hipspire-array-loops %s | FileCheck %s

; CHECK: br i1 %more.own, label %own, label %global, !llvm.loop
; CHECK: br i1 %more.global, label %global, label %done{{$}}
; CHECK: !"llvm.loop.unroll.full"
define void @kernel(ptr %out) {
entry:
  %array = alloca [16 x i32]
  br label %own
own:
  %i = phi i32 [0, %entry], [%i.next, %own]
  %in.array = getelementptr i32, ptr %array, i32 %i
  store i32 %i, ptr %in.array
  %i.next = add i32 %i, 1
  %more.own = icmp ult i32 %i.next, 16
  br i1 %more.own, label %own, label %global
global:
  %j = phi i32 [0, %own], [%j.next, %global]
  %in.out = getelementptr i32, ptr %out, i32 %j
  store i32 %j, ptr %in.out
  %j.next = add i32 %j, 1
  %more.global = icmp ult i32 %j.next, 16
  br i1 %more.global, label %global, label %done
done:
  ret void
}
