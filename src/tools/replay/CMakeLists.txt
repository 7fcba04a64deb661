add_executable(hipspire-replay main.cpp)
target_link_libraries(hipspire-replay PRIVATE hipspire_replay_on_device)
add_dependencies(distribution hipspire-replay)
