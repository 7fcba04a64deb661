; RUN: %opt -passes=hipspire-whole-blocks %s | FileCheck %s

; CHECK-LABEL: @guarded(
; CHECK: %inside = icmp slt i32 %i, %n
; CHECK-NEXT: [[FIRST:%.*]] = add i32 %base, 0
; CHECK: [[LAST:%.*]] = add i32 %base, %
; CHECK-NEXT: call i32 @__hipspire_thread_runs_as_loop()
; CHECK: icmp sle i32 [[FIRST]], [[LAST]]
; CHECK-NEXT: icmp slt i32 [[LAST]], %n
; CHECK: [[EITHER:%.*]] = select i1 {{%.*}}, i1 true, i1 %inside
; CHECK-NEXT: br i1 [[EITHER]]
define ptx_kernel void @guarded(i32 %base, i32 %n, ptr %out) {
  %thread = call i32 @__hipspire_thread_id_x()
  %i = add nsw i32 %base, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %work, label %done
work:
  store i32 %i, ptr %out
  br label %done
done:
  ret void
}

; CHECK-LABEL: @returning(
; CHECK: icmp ult i64 {{%.*}}, %n
; CHECK: [[BOTH:%.*]] = select i1 {{%.*}}, i1 %outside, i1 false
; CHECK-NEXT: store i1 [[BOTH]]
define ptx_kernel void @returning(i64 %n, ptr %out) {
  %thread = call i32 @__hipspire_thread_id_x()
  %i = zext i32 %thread to i64
  %outside = icmp ule i64 %n, %i
  store i1 %outside, ptr %out
  ret void
}

; The block's last thread says nothing about the others here.
; CHECK-LABEL: @scaled(
; CHECK-NOT: select
define ptx_kernel void @scaled(i32 %step, i32 %n, ptr %out) {
  %thread = call i32 @__hipspire_thread_id_x()
  %i = mul i32 %thread, %step
  %inside = icmp slt i32 %i, %n
  store i1 %inside, ptr %out
  ret void
}

declare i32 @__hipspire_thread_id_x()
