add_library(hipspire_backend STATIC
  common.cpp discover.cpp ptx.cpp quirks.cpp
  cuda/adapter.cpp cuda/api.cpp cuda/device.cpp cuda/events.cpp cuda/kernel.cpp cuda/queue.cpp
  opencl/adapter.cpp opencl/api.cpp opencl/device.cpp opencl/kernel.cpp opencl/memory.cpp
  opencl/memory_buffers.cpp opencl/memory_svm.cpp opencl/memory_usm.cpp opencl/queue.cpp)
target_link_libraries(hipspire_backend PUBLIC hipspire_support)
