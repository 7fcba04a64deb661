include_guard(GLOBAL)

find_program(HIPSPIRE_LIT lit HINTS "${HIPSPIRE_TOOLCHAIN_BIN}" REQUIRED)

# Registers the lit tests of the current folder as one test.
function(hipspire_add_lit_suite name)
  add_test(NAME ${name}
    COMMAND "${HIPSPIRE_LIT}" --verbose --show-unsupported
            "--param=build=${PROJECT_BINARY_DIR}" "--param=toolchain=${HIPSPIRE_TOOLCHAIN}"
            "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()
