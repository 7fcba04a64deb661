hipspire_add_program(debug_subjects SOURCES subjects.hip)

foreach(suite capture trace)
  hipspire_add_device_test(${suite}_test PROGRAM "${HIPSPIRE_PYTHON}"
    ARGS -B "${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py"
    ENVIRONMENT "SUBJECTS=$<TARGET_FILE:debug_subjects>" "REPLAY=$<TARGET_FILE:hipspire-replay>"
                "MPIRUN=${HIPSPIRE_TOOLCHAIN_BIN}/mpirun"
                "STRICT_DRIVER=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libze_strict.so")
endforeach()
