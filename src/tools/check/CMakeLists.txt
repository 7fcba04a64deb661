add_executable(hipspire-check main.cpp)
target_link_libraries(hipspire-check PRIVATE hipspire_check)
add_dependencies(distribution hipspire-check)
