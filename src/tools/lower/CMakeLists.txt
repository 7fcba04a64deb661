add_executable(hipspire-lower lower.cpp)
target_link_libraries(hipspire-lower PRIVATE hipspire_lowering hipspire_llvm_support)
