// One PTX text serves both of NVIDIA's drivers. Each needs some of its annotations taken out.
#pragma once

#include <string>
#include <string_view>

namespace hipspire::backend {

/// The CUDA driver refuses a module in which a kernel's parameter points to shared memory.
std::string ptxForCuda(std::string_view ptx);

/// With pointer parameters as plain integers. For one marked as a pointer, NVIDIA's OpenCL ignores
/// null, keeping the value of the launch before, and refuses an address outside its allocations.
std::string ptxForOpenCl(std::string_view ptx);

}  // namespace hipspire::backend
