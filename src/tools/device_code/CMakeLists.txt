# The two programs that hold LLVM.
add_library(hipspire_llvm_support OBJECT llvm_support.cpp)
target_link_libraries(hipspire_llvm_support PUBLIC HipspirePasses)

add_executable(hipspire-device-link device_link.cpp)
target_link_libraries(hipspire-device-link PRIVATE hipspire_llvm_support)
add_dependencies(hipspire-device-link portable-bitcode)

add_executable(hipspire-lower block_form.cpp bundle.cpp cuda_toolkit.cpp lower.cpp ptx.cpp)
target_link_libraries(hipspire-lower PRIVATE hipspire_llvm_support hipspire_backend)
add_dependencies(hipspire-lower parallel-bitcode ptx-bitcode serial-bitcode)
