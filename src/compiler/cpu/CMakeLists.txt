find_library(SPIRV_TRANSLATOR_LIBRARY libLLVMSPIRVLib.so.19.1 REQUIRED)
add_library(hipspire_cpu_compiler STATIC compile.cpp debug_module.cpp)
target_link_libraries(hipspire_cpu_compiler
  PUBLIC HipspirePasses hipspire_specialising PRIVATE hipspire_sanitiser hipspire_vectoriser "${SPIRV_TRANSLATOR_LIBRARY}")
add_dependencies(hipspire_cpu_compiler cpu-bitcode)
