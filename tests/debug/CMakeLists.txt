hipspire_add_program(debug_subjects SOURCES subjects.hip)

set(settings "SUBJECTS=$<TARGET_FILE:debug_subjects>" "REPLAY=$<TARGET_FILE:hipspire-replay>"
  "MPIRUN=${HIPSPIRE_TOOLCHAIN_BIN}/mpirun"
  "STRICT_DRIVER=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libze_strict.so")
set(capture -B "${CMAKE_CURRENT_SOURCE_DIR}/capture_test.py")
hipspire_add_device_test(trace_test PROGRAM "${HIPSPIRE_PYTHON}"
  ARGS -B "${CMAKE_CURRENT_SOURCE_DIR}/trace_test.py" ENVIRONMENT ${settings})
hipspire_add_device_test(capture_test PROGRAM "${HIPSPIRE_PYTHON}"
  ARGS ${capture} Contents Failures ENVIRONMENT ${settings})

# These do not depend on the device, or pick their own.
add_test(NAME capture_tools_test
  COMMAND "${HIPSPIRE_PYTHON}" ${capture} Backends Differences Selection Size)
set_tests_properties(capture_tools_test PROPERTIES TIMEOUT 900 ENVIRONMENT "${settings}")
