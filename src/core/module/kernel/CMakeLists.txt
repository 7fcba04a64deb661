add_library(hipspire_kernels STATIC
  driver_module.cpp cpu_target.cpp device_kernel.cpp driver_build.cpp known_facts.cpp lowering.cpp
  ptx_target.cpp specialiser.cpp spirv_target.cpp target.cpp trial.cpp tuner.cpp)
target_link_libraries(hipspire_kernels PUBLIC hipspire_services hipspire_spirv)
