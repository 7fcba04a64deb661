# Builds the samples and tests that use SYCL, with a DPC++ of their own.

set(HIPSPIRE_DPCPP "" CACHE PATH "The prefix of DPC++ and Intel's OpenCL CPU runtime")
set(HIPSPIRE_ONEMATH "" CACHE PATH "The prefix of oneMath, for the samples that can use it")
set(HIPSPIRE_ONEMKL "" CACHE PATH "The prefix of oneMKL, for the samples that can use it")

# hipspire_add_sycl_test(NAME [LIBRARIES targets...] [FLAGS icpx flags...] [LEVEL_ZERO [args...]])
# Builds NAME.cpp, and runs it on Intel's CPU runtime, and if asked on the Level Zero test driver.
# Without DPC++ the test is skipped.
function(hipspire_add_sycl_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;FLAGS;LEVEL_ZERO")
  if(NOT EXISTS "${HIPSPIRE_DPCPP}/bin/icpx")
    hipspire_add_device_test(${name} PROGRAM sh ARGS -c
      "echo 'skipped: this needs DPC++, which ./dev test --on intel-cpu installs' && exit 77")
  else()
    # The settings make it use its environment's C++ library and linker, not the system's.
    set(compiler "${HIPSPIRE_DPCPP}/bin/icpx" -fsycl
      "--config=${HIPSPIRE_DPCPP}/bin/x86_64-conda-linux-gnu-icpx.cfg")
    set(program "${PROJECT_BINARY_DIR}/programs/${name}")
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
    list(APPEND arg_LIBRARIES hipspire)
    list(TRANSFORM arg_LIBRARIES REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE libraries)
    # Compiling is slow, so a changed library costs only the link.
    add_custom_command(
      OUTPUT ${name}.o
      COMMAND ${compiler} -std=c++20 -O1 -Wall -Wextra -Werror
              -Wno-unused-command-line-argument "-I${PROJECT_SOURCE_DIR}/HIP/include"
              "-I${PROJECT_SOURCE_DIR}/tests" -isystem "${HIPSPIRE_DPCPP}/include"
              -idirafter "${HIPSPIRE_TOOLCHAIN}/include" ${arg_FLAGS}
              -MD -MF ${name}.d -c "${source}" -o ${name}.o
      DEPENDS "${source}"
      DEPFILE ${name}.d
      COMMENT "Building SYCL object ${name}"
      VERBATIM)
    set(folders "${HIPSPIRE_DPCPP}/lib" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
      "${PROJECT_BINARY_DIR}/programs" "${HIPSPIRE_TOOLCHAIN}/lib")
    list(JOIN folders : folders)
    # The Level Zero test driver's validator refuses that extension.
    add_custom_command(
      OUTPUT "${program}"
      COMMAND ${compiler} -Xspirv-translator --spirv-ext=-SPV_INTEL_memory_access_aliasing
              ${name}.o ${libraries} "-L${HIPSPIRE_DPCPP}/lib"
              ${arg_FLAGS} -ldl -pthread "-Wl,-rpath,${folders},-rpath-link,${folders}"
              -o "${program}"
      DEPENDS ${name}.o ${arg_LIBRARIES}
      COMMENT "Linking SYCL program ${name}"
      VERBATIM)
    add_custom_target(${name} ALL DEPENDS "${program}")
    hipspire_add_device_test(${name} PROGRAM "${program}"
      ENVIRONMENT CHIP_BE=opencl CHIP_DEVICE_TYPE=cpu ONEAPI_DEVICE_SELECTOR=opencl:cpu
                  "OCL_ICD_VENDORS=${HIPSPIRE_DPCPP}/etc/OpenCL/vendors")
    if(LEVEL_ZERO_INCLUDE_DIR AND LEVEL_ZERO IN_LIST ARGN)
      hipspire_add_device_test(${name}_level0 PROGRAM "${program}" ARGS ${arg_LEVEL_ZERO}
        ENVIRONMENT CHIP_BE=level0 CHIP_DEVICE_TYPE=default ONEAPI_DEVICE_SELECTOR=level_zero:gpu
                    "ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:ze_strict>" STRICT_ZE_AS_GPU=1
                    STRICT_ZE_SHARED_ENGINES=0
                    "LD_LIBRARY_PATH=${HIPSPIRE_TOOLCHAIN}/lib"
                    "OCL_ICD_VENDORS=${HIPSPIRE_TOOLCHAIN}/etc/OpenCL/vendors")
      # DPC++ destroys a context before its own module, which the driver reports in its exit status.
      set_tests_properties(${name}_level0 PROPERTIES LABELS "device;sycl"
        PASS_REGULAR_EXPRESSION "match the host's;PASSED"
        FAIL_REGULAR_EXPRESSION "FAILED;violation: [^l];x [^m];[2-9] x module")
    endif()
  endif()
  set_property(TEST ${name} APPEND PROPERTY LABELS sycl)
endfunction()
