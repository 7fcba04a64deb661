# What needs no device, which the fuzzer uses too.
add_library(hipspire_replay STATIC names.cpp options.cpp)
target_link_libraries(hipspire_replay PUBLIC hipspire_hipcap)

# It links the core, because the public API cannot place memory or a module's variables.
add_executable(hipspire-replay comparison.cpp main.cpp placement.cpp replay.cpp)
target_link_libraries(hipspire-replay PRIVATE hipspire_core hipspire_replay)
add_dependencies(toolchain hipspire-replay)
