; RUN: %host-opt -passes=hipspire-recursion %s -o %t
; RUN: FileCheck %s < %t
; RUN: lli %t | FileCheck %s --check-prefix=OUTPUT

; CHECK-LABEL: define i32 @fibonacci(i32 %n)
; CHECK-NEXT: alloca [4096 x i8]
; CHECK-NOT: @fibonacci(
; CHECK: call void @fibonacci.cycle(
define i32 @fibonacci(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %n1 = sub i32 %n, 1
  %a = call i32 @fibonacci(i32 %n1)
  %n2 = sub i32 %n, 2
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

; With @descend, counts the levels in a variable of each frame.
define i32 @depth(i32 %n) {
  %levels = alloca i32
  store i32 0, ptr %levels
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %deeper
deeper:
  call void @descend(i32 %n, ptr %levels)
  br label %done
done:
  %result = load i32, ptr %levels
  ret i32 %result
}

define void @descend(i32 %n, ptr %levels) {
  %rest = sub i32 %n, 1
  %below = call i32 @depth(i32 %rest)
  %all = add i32 %below, 1
  store i32 %all, ptr %levels
  ret void
}

@format = constant [7 x i8] c"%d %d\0A\00"

; CHECK-LABEL: define i32 @main()
; CHECK-NEXT: %a = call i32 @fibonacci(i32 15)
; OUTPUT: 610 20
; OUTPUT-NEXT: stack overflow in a recursive device function
define i32 @main() {
  %a = call i32 @fibonacci(i32 15)
  %b = call i32 @depth(i32 20)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  call i32 @depth(i32 100000)
  ret i32 1
}

define i32 @__hipspire_thread_stack_bytes(i64 %stack, i32 %bytes) {
  ret i32 %bytes
}

define void @__hipspire_fault(ptr %message) {
  call i32 @puts(ptr %message)
  call void @exit(i32 0)
  unreachable
}

; CHECK: define internal void @{{.*}}.cycle(
; CHECK-NOT: call {{.*}}@{{fibonacci|depth|descend}}

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare void @exit(i32)
