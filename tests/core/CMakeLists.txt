# The core over a fake backend, whose calls a test can hold up.
add_executable(core_test core_test.cpp trial_test.cpp)
target_link_libraries(core_test PRIVATE hipspire_core GTest::gtest_main)
target_compile_options(core_test PRIVATE -O0)
add_test(NAME core_test COMMAND core_test)
set_tests_properties(core_test PROPERTIES TIMEOUT 120)
