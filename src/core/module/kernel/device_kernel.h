#pragma once

#include <cstddef>
#include <memory>

#include "backend/backend.h"
#include "core/base/services/launch_resources.h"
#include "core/module/kernel/kernel_launch.h"
#include "format/fat_binary.h"

namespace hipspire::core {

class ModuleCode;
std::shared_ptr<const ModuleCode> loadModuleCode(format::FatBinary binary);
const format::FatBinary& binaryOf(const ModuleCode& code);

/// One kernel on one device: builds it at first use, in the form that the device needs, and binds
/// launches to that form. Safe for any number of threads.
class DeviceKernel {
 public:
  /// `record` belongs to `code`, and so does the driver module, which may be null.
  DeviceKernel(std::shared_ptr<const ModuleCode> code, const abi::KernelRecord& record,
               LaunchResources& resources,
               std::shared_ptr<backend::DriverModule> driverModule = nullptr);
  ~DeviceKernel();

  /// Builds what a launch of this shape needs, so that no lock need be held meanwhile. Throws
  /// NotSupported if the device lacks a feature, and BuildFailed with the driver's log.
  void prepare(Extent block, Extent grid = {});

  /// The launch is valid for the device. Returns what must live until it is done; often null.
  std::shared_ptr<void> launch(backend::Queue& queue, const KernelLaunch& launch);

  /// `maxWorkGroupSize` is the largest block, launch bounds included.
  backend::KernelInfo info();
  /// The shared memory that its largest block may need beside the program's.
  size_t reservedSharedBytes();
  /// How many blocks one multiprocessor is certain to run at the same time.
  uint32_t residentBlocks(uint32_t blockSize, size_t dynamicSharedBytes);

 private:
  class Builds;
  std::unique_ptr<Builds> builds_;
};

}  // namespace hipspire::core
