; RUN: %opt -passes=hipspire-unrolling %s | FileCheck %s

; CHECK: br i1 %more.own, label %own, label %global, !llvm.loop [[WHOLE:![0-9]+]]
; CHECK: br i1 %more.global, label %global, label %done, !llvm.loop [[FREE:![0-9]+]]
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

; CHECK: br i1 %more, label %sum, label %done, !llvm.loop [[PARTLY:![0-9]+]]
define i32 @reduction(ptr addrspace(1) %in, i32 %n) {
entry:
  br label %sum
sum:
  %i = phi i32 [0, %entry], [%i.next, %sum]
  %total = phi i32 [0, %entry], [%total.next, %sum]
  %address = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %value = load i32, ptr addrspace(1) %address
  %total.next = add i32 %total, %value
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %sum, label %done
done:
  ret i32 %total.next
}

; CHECK: br i1 %more, label %sum, label %done, !llvm.loop [[ROLLED:![0-9]+]]
define i32 @divides(ptr addrspace(1) %in, i32 %n, i32 %width) {
entry:
  br label %sum
sum:
  %i = phi i32 [0, %entry], [%i.next, %sum]
  %row = udiv i32 %i, %width
  %address = getelementptr i32, ptr addrspace(1) %in, i32 %row
  %value = load i32, ptr addrspace(1) %address
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %sum, label %done
done:
  ret i32 %value
}

; CHECK-DAG: [[ROLLED]] = distinct !{[[ROLLED]], {{![0-9]+}}, [[NOT_AT_RUN_TIME:![0-9]+]]}
; CHECK-DAG: [[NOT_AT_RUN_TIME]] = !{!"llvm.loop.unroll.runtime.disable"}
; CHECK-DAG: [[WHOLE]] = distinct !{[[WHOLE]], [[PROGRESS:![0-9]+]], [[FULL:![0-9]+]]}
; CHECK-DAG: [[FULL]] = !{!"llvm.loop.unroll.full"}
; CHECK-DAG: [[FREE]] = distinct !{[[FREE]], [[PROGRESS]]}
; CHECK-DAG: [[PARTLY]] = distinct !{[[PARTLY]], [[PROGRESS]], [[FOUR:![0-9]+]],
; CHECK-DAG: [[FOUR]] = !{!"llvm.loop.unroll.count", i32 4}
