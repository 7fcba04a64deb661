# It links the core, because the public API cannot place memory or a module's variables.
add_executable(hipspire-replay comparison.cpp main.cpp names.cpp options.cpp placement.cpp replay.cpp)
target_link_libraries(hipspire-replay PRIVATE hipspire_core hipspire_hipcap)
add_dependencies(toolchain hipspire-replay)
