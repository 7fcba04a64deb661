# It links the core, because the public API says nothing about devices that were not picked.
add_executable(hipInfo main.cpp self_test.cpp)
target_link_libraries(hipInfo PRIVATE hipspire_core)
add_dependencies(distribution hipInfo)
