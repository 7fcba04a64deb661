hipspire_add_program(language_test
  SOURCES arguments_test.hip atomics_test.hip calls_test.hip managed_test.hip memory_test.hip
          types_test.hip
  LIBRARIES GTest::gtest_main)
hipspire_add_device_test(language_test)

# The variants of the device library that this device would not get otherwise.
hipspire_add_device_test(language_test_masked PROGRAM language_test
  ARGS --gtest_filter=Atomics.*:Types.*
  ENVIRONMENT HIPSPIRE_MASK_FEATURES=float-atomics,double-atomics,fp16,exact-division)

# This kind of OpenCL memory has no managed form.
hipspire_add_device_test(language_test_unmanaged PROGRAM language_test
  ARGS --gtest_filter=Variables.AManaged* ENVIRONMENT CHIP_OCL_USE_ALLOC_STRATEGY=coarsegrain)
