# Runs the cuda backend, and the PTX that it is given, without a GPU. The driver is our own libcuda
# over a private copy of the runtime, which reads the PTX back and runs it on the cpu backend.

add_library(stand_in_driver MODULE settings.cpp $<TARGET_OBJECTS:hipspire>)
target_link_libraries(stand_in_driver PRIVATE driver_names hipspire_cuda hipspire_core)
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: cu[A-Z]*; local: *; };\n")
target_link_options(stand_in_driver PRIVATE LINKER:--wrap=getenv LINKER:-z,defs LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
# As deep in the tree as lib/, since the runtime finds its tools from where it lies.
set(folder "${PROJECT_BINARY_DIR}/stand-in")
set_target_properties(stand_in_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${folder}")

set(over_stand_in "CHIP_BE=set:cuda;CHIP_DEVICE_TYPE=unset:;LD_LIBRARY_PATH=path_list_prepend:${folder}")
function(add_cuda_backend_test program)
  add_test(NAME cuda_backend_${program} COMMAND ${program} ${ARGN})
  set_tests_properties(cuda_backend_${program} PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION "${over_stand_in}")
endfunction()

foreach(program gates_test language_test nbody warps_test)
  add_cuda_backend_test(${program})
endforeach()

hipspire_add_program(specialising_test SOURCES specialising_test.hip LIBRARIES GTest::gtest_main)
hipspire_add_device_test(specialising_test ENVIRONMENT HIPSPIRE_SPECIALISE=1)
add_cuda_backend_test(specialising_test)
set_tests_properties(cuda_backend_specialising_test PROPERTIES
  ENVIRONMENT "HIPSPIRE_SPECIALISE=1;CHIP_LOGLEVEL=info"
  PASS_REGULAR_EXPRESSION "info: specialised.*may divide by zero.*info: specialised.*PASSED")
set(tuning "${PROJECT_SOURCE_DIR}/tests/support/tuning.sh" $<TARGET_FILE:specialising_test>)
add_test(NAME cpu_tuning COMMAND ${tuning} churn)
set_tests_properties(cpu_tuning PROPERTIES
  TIMEOUT 900 LABELS cpu ENVIRONMENT_MODIFICATION "CHIP_BE=set:cpu;CHIP_DEVICE_TYPE=unset:")
add_test(NAME cuda_backend_tuning COMMAND ${tuning} gather approximate churn)
set_tests_properties(cuda_backend_tuning PROPERTIES
  TIMEOUT 900 ENVIRONMENT STAND_IN=1 ENVIRONMENT_MODIFICATION "${over_stand_in}")

# PoCL's CUDA device takes the stand-in for a driver too, but compiles with NVIDIA's libdevice.
find_path(HIPSPIRE_NVIDIA_TOOLKIT nvvm/libdevice/libdevice.10.bc PATHS /usr/local/cuda NO_CMAKE_FIND_ROOT_PATH)
if(HIPSPIRE_NVIDIA_TOOLKIT)
  add_test(NAME pocl_cuda_subgroups_test COMMAND subgroups_test)
  set_tests_properties(pocl_cuda_subgroups_test PROPERTIES
    ENVIRONMENT_MODIFICATION "${over_stand_in};CHIP_BE=set:opencl"
    ENVIRONMENT "POCL_DEVICES=cuda;POCL_CUDA_GPU_ARCH=sm_80;POCL_CUDA_TOOLKIT_PATH=${HIPSPIRE_NVIDIA_TOOLKIT};CHIP_OCL_USE_ALLOC_STRATEGY=bufferdevaddr")
else()
  message(STATUS "PoCL's CUDA device is not tested: NVIDIA's libdevice is not installed")
endif()
