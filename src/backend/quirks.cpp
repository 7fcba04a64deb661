#include "backend/quirks.h"

#include <cstdlib>

namespace hipspire::backend {
namespace {

struct Entry {
  std::string_view driver;
  Quirks quirks;
};

constexpr Entry kTable[] = {
    // PoCL 7.1 caches built programs but not linked ones, and backs each USM or SVM allocation with
    // a buffer that every launch considers for migration. clSetKernelExecInfo looks for the
    // kernel on the device that allocates SVM. Barriers in branches can crash its compiler or the
    // kernel, and those in loops are slow with the setting below.
    {kPoclName,
     {.slowLink = true,
      .recompilesForBinary = true,
      .slowIndirectAccess = true,
      .svmListsOnFirstDeviceOnly = true,
      .breaksNestedBarriers = true}},
    // NVIDIA's OpenCL answers 256 to CL_KERNEL_WORK_GROUP_SIZE, and launches 1,024 all the same.
    // It puts a word of its own, and padding, before a kernel's local memory.
    {"NVIDIA CUDA",
     {.spinsWhileWaiting = true, .understatesGroupSize = true, .reservedLocalBytes = 64}},
};

// PoCL's only GPU that we know of.
constexpr Quirks kPoclCuda{.slowLink = true,
                           .recompilesForBinary = true,
                           .slowIndirectAccess = true,
                           .compilesForNvptx = true};

// Intel's drivers for GPUs, whose platform's name changes from release to release.
constexpr Quirks kIntelGpu{.linkLosesOptions = true,
                           .countsExecutionUnits = true,
                           .cachesVolatileAccesses = true,
                           .misstatesBusWidth = true,
                           .liftsSizeLimit = true,
                           .hasIntelCores = true};

}  // namespace

void advisePocl() {
  // PoCL 7.1 puts barriers of its own into loops that all work-items run alike, and can then abort
  // the process with "Could not find a dominating alternative variable" if the loop is in a branch.
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", /*overwrite=*/0);
  // Instead of keeping a loaded value over a barrier it may load it again, after it has changed.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);
  // Without those threads, a command on its CUDA device never ends for one who only asks.
  setenv("POCL_CUDA_DISABLE_QUEUE_THREADS", "0", /*overwrite=*/0);
}

Quirks quirksOf(std::string_view driver, uint32_t vendor, bool isGpu) {
  if (driver == kPoclName && isGpu) return kPoclCuda;
  if (driver == "rusticl" && !isGpu) return {.isLlvmpipe = true};
  for (const Entry& entry : kTable) {
    if (entry.driver == driver) return entry.quirks;
  }
  return vendor == kIntelVendor && isGpu ? kIntelGpu : Quirks{};
}

Quirks quirksOfLevelZero(uint32_t vendor) {
  // Another maker's driver may compile with PoCL, as the one in our tests does.
  return vendor == kIntelVendor ? kIntelGpu : Quirks{.breaksNestedBarriers = true};
}

}  // namespace hipspire::backend
