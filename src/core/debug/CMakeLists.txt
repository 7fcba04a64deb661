target_sources(hipspire_core PRIVATE trace.cpp trace_output.cpp watched_launch.cpp)
target_link_libraries(hipspire_core PRIVATE nlohmann_json::nlohmann_json)
