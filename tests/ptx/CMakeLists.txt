hipspire_add_program(ptx_instructions SOURCES ptx_instructions.cu)
hipspire_add_device_test(ptx_instructions ENVIRONMENT CHIP_MODULE_CACHE_DIR=)

add_executable(ptx_fuzzer ptx_fuzzer.cpp)
target_link_libraries(ptx_fuzzer PRIVATE HipspirePasses)
set_target_properties(ptx_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/programs")
add_test(NAME ptx_fuzzer COMMAND ptx_fuzzer 20000)
