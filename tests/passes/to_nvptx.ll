; RUN: %host-opt -passes=hipspire-to-nvptx,hipspire-rolled-loops %s | FileCheck %s --implicit-check-not='{{spir_|opencl\.}}'

; CHECK: target triple = "nvptx64-nvidia-nvcl"
target triple = "spir64-unknown-unknown"

; CHECK: define ptx_kernel void @kernel(ptr [[OUT:%.*]], ptr addrspace(3) [[SHARED:%.*]], float [[X:%.*]], i1
; CHECK-NEXT: call float @llvm.fma.f32(float [[X]], float [[X]], float [[X]])
; CHECK-NEXT: call float @llvm.sqrt.f32(float [[X]])
; CHECK-NEXT: [[ZEROS:%.*]] = call i32 @llvm.ctlz.i32(i32 1, i1 false)
; CHECK-NEXT: store i32 [[ZEROS]], ptr [[OUT]]
; CHECK-NEXT: store i32 [[ZEROS]], ptr addrspace(3) [[SHARED]]
; CHECK: br label %loop, !llvm.loop
; CHECK: {{^}}loop:
; CHECK: llvm.loop.unroll.disable
define spir_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(3) %shared, float %x, i1 %again) {
  call spir_func float @_Z15__spirv_ocl_fmafff(float %x, float %x, float %x)
  call spir_func float @_Z23__spirv_ocl_native_sqrtf(float %x)
  %zeros = call spir_func i32 @_Z15__spirv_ocl_clzi(i32 1)
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  store i32 %zeros, ptr addrspace(4) %generic
  store i32 %zeros, ptr addrspace(3) %shared
  br label %loop
loop:
  call spir_func void @__hipspire_thread_keep_loop_rolled()
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare spir_func float @_Z15__spirv_ocl_fmafff(float, float, float)
declare spir_func float @_Z23__spirv_ocl_native_sqrtf(float)
declare spir_func i32 @_Z15__spirv_ocl_clzi(i32)
declare spir_func void @__hipspire_thread_keep_loop_rolled()

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
