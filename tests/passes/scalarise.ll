; RUN: %opt -passes='function(hipspire-scalarise,adce)' %s | FileCheck %s --implicit-check-not=' x ptr>'

; CHECK-LABEL: @vector_of_pointers(
; CHECK-COUNT-2: load ptr, ptr
; CHECK: getelementptr i32, ptr %{{.*}}, i64 1
; CHECK: getelementptr i32, ptr %{{.*}}, i64 2
; CHECK-COUNT-2: store ptr
define void @vector_of_pointers(ptr %in, ptr %out) {
  %pointers = load <2 x ptr>, ptr %in
  %moved = getelementptr i32, <2 x ptr> %pointers, <2 x i64> <i64 1, i64 2>
  store <2 x ptr> %moved, ptr %out
  ret void
}
