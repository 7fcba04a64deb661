add_executable(cache_test cache_test.cpp)
target_link_libraries(cache_test PRIVATE hipspire_spirv GTest::gtest_main)
add_test(NAME cache_test COMMAND cache_test)

add_test(NAME cache_in_programs COMMAND "${HIPSPIRE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py")
set_property(TEST cache_in_programs PROPERTY ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/debug" "SUBJECTS=$<TARGET_FILE:debug_subjects>"
  "STRICT_DRIVER=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libze_strict.so" CHIP_BE=opencl CHIP_DEVICE_TYPE=pocl)
