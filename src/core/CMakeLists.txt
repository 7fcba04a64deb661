add_subdirectory(kernel)
add_subdirectory(services)

add_library(hipspire_core STATIC
  allocation.cpp array.cpp compiler.cpp context.cpp copy.cpp device.cpp event.cpp fill.cpp
  handles.cpp hip_error.cpp interop.cpp launch.cpp managed_advice.cpp memory_pool.cpp module.cpp monitor.cpp
  properties.cpp region.cpp registration.cpp runtime.cpp selection.cpp shared_recordings.cpp
  stream.cpp texture.cpp texture_layout.cpp thread_state.cpp timeline.cpp value_operations.cpp
  graph/capture.cpp graph/dot.cpp graph/graph.cpp graph/graph_batch.cpp graph/graph_exec.cpp
  graph/graph_memory.cpp graph/operation.cpp)
add_subdirectory(debug)
target_link_libraries(hipspire_core PUBLIC
  hip_headers hipspire_backend hipspire_kernels hipspire_services hipspire_spirv hipspire_support)
