// Makes a HIP or CUDA kernel known to the platform by name.
#pragma once

#include <utility>

#include "harness/gpu_runtime.h"
#include "harness/platform.h"

/// EXPORT_KERNEL(kernel) or EXPORT_KERNEL(kernel, its __constant__ array)
#define EXPORT_KERNEL(kernel, ...) \
  static const hipspire::bench::Export kernel##Export(#kernel, kernel __VA_OPT__(, ) __VA_ARGS__)

namespace hipspire::bench {

struct ExportedKernel {
  std::function<void(dim3 grid, dim3 block, GPU(Stream_t), const Argument*)> launch;
  const void* constants = nullptr;
};

void addKernel(const char* name, ExportedKernel kernel);

class Export {
 public:
  template <typename... Parameters>
  Export(const char* name, void (*kernel)(Parameters...), const void* constants = nullptr) {
    const auto start = [kernel](dim3 grid, dim3 block, GPU(Stream_t) stream, const Argument* list) {
      launch(kernel, grid, block, stream, list, std::index_sequence_for<Parameters...>());
    };
    addKernel(name, {start, constants});
  }

 private:
  template <typename... Parameters, size_t... kIndex>
  static void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, GPU(Stream_t) stream,
                     const Argument* list, std::index_sequence<kIndex...>) {
    kernel<<<grid, block, 0, stream>>>(
        *reinterpret_cast<const Parameters*>(list[kIndex].data())...);
  }
};

}  // namespace hipspire::bench
