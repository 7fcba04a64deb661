hipspire_add_program(math_library_tests
  SOURCES dense.cpp blas_matrix_test.cpp blas_vector_test.cpp fft_test.cpp
          other_names_test.cpp rand_test.cu solver_test.cpp sparse_test.cpp
  LIBRARIES hipspire-math GTest::gtest_main)
# Only the references need to be fast.
target_compile_options(math_library_tests PRIVATE -O0)
set_source_files_properties(dense.cpp PROPERTIES COMPILE_OPTIONS "-O1")
hipspire_add_device_test(math_library_tests)
hipspire_add_device_test(math_library_tests_portable PROGRAM math_library_tests
  ARGS --gtest_filter=-Generators.*:Random.* # these have one route
  ENVIRONMENT HIPSPIRE_LIBRARIES=portable)

hipspire_add_program(math_library_hip_names SOURCES hip_names.c LIBRARIES hipspire-math)
hipspire_add_device_test(math_library_hip_names)

hipspire_add_program(rocprim_tests SOURCES rocprim_test.hip LIBRARIES GTest::gtest_main)
hipspire_add_device_test(rocprim_tests)

add_test(NAME math_library_packages
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packages.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_COMMAND}")
add_test(NAME math_functions_page
  COMMAND "${HIPSPIRE_PYTHON}" -B "${PROJECT_SOURCE_DIR}/src/libraries/tables/generate.py" check-page
          "${PROJECT_SOURCE_DIR}/docs/reference/math-functions.md")
