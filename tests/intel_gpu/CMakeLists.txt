# Intel's own driver and offline compiler check our calls and our modules, without a GPU.

if(NOT LEVEL_ZERO_INCLUDE_DIR)
  return()
endif()

add_executable(intel_gpu_calls calls.cpp)
target_link_libraries(intel_gpu_calls PRIVATE hipspire_backend backend_test_code)
add_executable(intel_gpu_modules modules.cpp)
target_link_libraries(intel_gpu_modules PRIVATE hipspire_kernels hipspire_backend)

function(add_intel_gpu_test name setting program)
  add_test(NAME intel_gpu_${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "$<TARGET_FILE:${program}>" ${ARGN})
  set_tests_properties(intel_gpu_${name} PROPERTIES
    LABELS intel-gpu ENVIRONMENT ${setting} SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

set(programs "${PROJECT_BINARY_DIR}/programs")
add_intel_gpu_test(immediate_lists CHIP_L0_IMM_CMD_LISTS=1 intel_gpu_calls)
add_intel_gpu_test(regular_lists CHIP_L0_IMM_CMD_LISTS=0 intel_gpu_calls)
add_intel_gpu_test(opencl CHIP_BE=opencl intel_gpu_calls)
add_intel_gpu_test(driver_link HIPSPIRE_LINKER=driver intel_gpu_modules driver "${programs}")
add_intel_gpu_test(in_process_link HIPSPIRE_LINKER=in-process intel_gpu_modules driver "${programs}")
add_intel_gpu_test(dg2 HIPSPIRE_LINKER=in-process intel_gpu_modules dg2 "${programs}")
add_intel_gpu_test(pvc HIPSPIRE_LINKER=in-process intel_gpu_modules pvc "${programs}")

add_test(NAME subgroup_forms COMMAND intel_gpu_modules forms "${programs}/subgroups_test")
set_tests_properties(subgroup_forms PROPERTIES
  PASS_REGULAR_EXPRESSION "6 of 8 kernels avoid the block form"
  FAIL_REGULAR_EXPRESSION "block form: [^\n]*OnSubgroups;subgroups: [^\n]*InBlockForm")
