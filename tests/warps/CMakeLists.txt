add_executable(generate_warp_kernels
  generator/expression.cpp generator/main.cpp generator/model.cpp generator/print.cpp
  generator/random_kernel.cpp)
target_include_directories(generate_warp_kernels PRIVATE "${PROJECT_SOURCE_DIR}/tests")

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated.hip")
add_custom_command(
  OUTPUT "${generated}"
  COMMAND generate_warp_kernels 1 32 "${generated}"
  DEPENDS generate_warp_kernels
  VERBATIM)
# Random code has unused variables and constant conditions.
hipspire_add_program(generated_warps_test SOURCES "${generated}" FLAGS -w)
hipspire_add_device_test(generated_warps_test)

hipspire_add_program(warps_test
  SOURCES barriers_test.hip groups_test.hip operations_test.hip LIBRARIES GTest::gtest_main)
hipspire_add_device_test(warps_test)

hipspire_add_program(subgroups_test SOURCES subgroups_test.hip LIBRARIES GTest::gtest_main)
hipspire_add_device_test(subgroups_test ENVIRONMENT HIPSPIRE_BLOCK_FORM=subgroups)

# The ways that other kinds of device take. The cpu backend has no block form.
hipspire_add_device_test(warps_test_parallel PROGRAM warps_test
  ARGS --gtest_filter=-*Grid* ENVIRONMENT CHIP_BE=opencl HIPSPIRE_BLOCK_FORM=parallel)
set(uniform --gtest_filter=Warps.Shuffles*:Warps.Votes*)
hipspire_add_device_test(warps_test_native PROGRAM warps_test
  ARGS ${uniform} ENVIRONMENT CHIP_BE=opencl HIPSPIRE_BLOCK_FORM=avoid)
hipspire_add_device_test(warps_test_without_subgroups PROGRAM warps_test
  ARGS ${uniform} ENVIRONMENT CHIP_BE=opencl HIPSPIRE_BLOCK_FORM=avoid
  HIPSPIRE_MASK_FEATURES=subgroups)
