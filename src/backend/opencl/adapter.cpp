// Lists the OpenCL devices, and decides what each can do.

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "backend/common.h"
#include "backend/discover.h"
#include "backend/opencl/device.h"
#include "backend/opencl/native.h"
#include "backend/opencl/thread_stacks.h"
#include "support/log.h"
#include "support/settings.h"

namespace hipspire::backend::opencl {
namespace {

constexpr std::string_view kExactDivision = "-cl-fp32-correctly-rounded-divide-sqrt";
constexpr std::string_view kWideOffsets = "-cl-intel-greater-than-4GB-buffer-required";

std::string deviceText(cl_device_id device, cl_device_info name) {
  return queryText(cl().GetDeviceInfo, device, name);
}

bool hasAll(cl_device_id device, cl_device_info name, cl_bitfield bits) {
  return (deviceValue<cl_bitfield>(device, name) & bits) == bits;
}

bool takesSpirv(cl_device_id device) {
  return deviceText(device, CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos;
}

DeviceType typeOf(cl_device_id device) {
  if (hasAll(device, CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)) return DeviceType::Gpu;
  if (hasAll(device, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU)) return DeviceType::Cpu;
  // OpenCL has no type for an FPGA.
  const bool fpga = deviceText(device, CL_DEVICE_NAME).find("FPGA") != std::string::npos;
  return fpga ? DeviceType::Fpga : DeviceType::Accelerator;
}

void readIdentity(cl_device_id device, DeviceInfo& info) {
  info.name = deviceText(device, CL_DEVICE_NAME);
  info.vendor = deviceText(device, CL_DEVICE_VENDOR);
  info.driverVersion = deviceText(device, CL_DRIVER_VERSION);
  info.type = typeOf(device);
  if (hasExtension(device, "cl_khr_device_uuid")) {
    info.uuid = deviceValue<decltype(info.uuid)>(device, CL_DEVICE_UUID_KHR);
  }
  if (hasExtension(device, "cl_khr_pci_bus_info")) {
    const auto pci = deviceValue<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
    info.pciDomain = pci.pci_domain;
    info.pciBus = pci.pci_bus;
    info.pciDevice = pci.pci_device;
  }
}

void readLimits(cl_device_id device, DeviceInfo& info) {
  info.computeUnits = deviceValue<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clockKilohertz = deviceValue<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000;
  info.maxWorkGroupSize = deviceValue<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  auto extent = queryList<size_t>(cl().GetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  extent.resize(3, 1);
  info.maxWorkGroupExtent = {static_cast<uint32_t>(extent[0]), static_cast<uint32_t>(extent[1]),
                             static_cast<uint32_t>(extent[2])};
  info.maxGroupCount = kUsualGroupCount;
  info.globalMemoryBytes = deviceValue<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.maxAllocationBytes = deviceValue<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.maxAllocationBytes -= std::min(info.maxAllocationBytes, Memory::kPadding);
  info.localMemoryBytes = deviceValue<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  info.cacheBytes = deviceValue<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.errorCorrection = deviceValue<cl_bool>(device, CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
  info.integrated = deviceValue<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  info.highestPriority = hasExtension(device, "cl_khr_priority_hints") ? -1 : 0;
}

/// A work-group runs on one subslice.
void countSubslices(cl_device_id device, DeviceInfo& info) {
  constexpr cl_uint kMostUnitsPerSubslice = 16;
  const auto known = deviceValue<cl_uint>(device, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL);
  const cl_uint units = known != 0 ? known : kMostUnitsPerSubslice;
  info.computeUnits = std::max(info.computeUnits / units, 1U);
  info.maxWorkItemsPerComputeUnit =
      units * deviceValue<cl_uint>(device, CL_DEVICE_NUM_THREADS_PER_EU_INTEL) * kSubgroupSize;
}

void readPtxTarget(cl_device_id device, DeviceInfo& info) {
  info.codeFormat = CodeFormat::Ptx;
  info.features = kPtxFeatures;
  info.ptxArchitecture = deviceValue<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                         deviceValue<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  info.registersPerComputeUnit = deviceValue<cl_uint>(device, CL_DEVICE_REGISTERS_PER_BLOCK_NV);
  info.buildOptions = buildOptions({});
}

bool hasWarpSizedSubgroups(cl_device_id device) {
  const auto sizes = queryList<size_t>(cl().GetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  return hasExtension(device, "cl_intel_required_subgroup_size") &&
         hasExtension(device, "cl_khr_subgroup_shuffle") &&
         hasExtension(device, "cl_khr_subgroup_ballot") &&
         std::ranges::count(sizes, kSubgroupSize) != 0;
}

void readSpirvTarget(cl_device_id device, bool liftsSizeLimit, DeviceInfo& info) {
  const bool canRound =
      hasAll(device, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  // Intel's CPU runtime would read a kernel as OpenCL C 1.2, which has no generic atomics.
  const bool isVersion2 =
      queryText(cl().GetDeviceInfo, device, CL_DEVICE_VERSION).starts_with("OpenCL 2.");
  const bool isLarge = liftsSizeLimit && info.globalMemoryBytes > kNarrowOffsetBytes;
  info.buildOptions = (isVersion2 ? "-cl-std=CL2.0 " : "-cl-std=CL3.0 ") +
                      buildOptions({std::string(canRound ? kExactDivision : ""),
                                    std::string(isLarge ? kWideOffsets : "")});
  const auto hasOption = [&](std::string_view option) {
    return info.buildOptions.find(option) != std::string::npos;
  };
  if (liftsSizeLimit && (!isLarge || hasOption(kWideOffsets)))
    info.maxAllocationBytes = info.globalMemoryBytes;
  // OpenCL 3.0 made these optional, and brought the queries.
  const auto keeps = [&](cl_device_info name) {
    return isVersion2 || deviceValue<cl_bool>(device, name) != 0;
  };
  const auto addsAtomically = [&](cl_device_info type) {
    return hasExtension(device, "cl_ext_float_atomics") &&
           hasAll(device, type,
                  CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT);
  };
  FeatureSet& features = info.features;
  features.set(Feature::AtomicInstructions);
  features.set(Feature::SoundBranches);
  features.set(Feature::GenericPointers, keeps(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT));
  features.set(Feature::GroupCollectives, keeps(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT));
  features.set(Feature::SystemScope,
               isVersion2 || hasAll(device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
                                    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES));
  // Intel's driver lists no extension for the doubles that it emulates.
  features.set(Feature::Float64, deviceValue<cl_bitfield>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0);
  features.set(Feature::Float16, hasExtension(device, "cl_khr_fp16"));
  features.set(Feature::Int64Atomics, hasExtension(device, "cl_khr_int64_base_atomics") &&
                                          hasExtension(device, "cl_khr_int64_extended_atomics"));
  features.set(Feature::FloatAtomics, addsAtomically(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT));
  features.set(Feature::DoubleAtomics, addsAtomically(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT));
  features.set(Feature::Subgroups, hasWarpSizedSubgroups(device));
  features.set(Feature::ExactDivision, canRound && hasOption(kExactDivision));
  features.set(Feature::FloatDenormals, hasAll(device, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM));
  features.set(Feature::MultiInputLink,
               deviceValue<cl_bool>(device, CL_DEVICE_LINKER_AVAILABLE) != 0);
}

void readSharing(cl_device_id device, Strategy strategy, DeviceInfo& info) {
  info.mapsHostMemory = sharesWithHost(strategy);
  info.sharedMemory = strategy == Strategy::Usm
                          ? hasAll(device, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                                   CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL)
                          : sharesWithHost(strategy);
  info.systemMemory = strategy == Strategy::SystemSvm;
  if (strategy == Strategy::Usm) {
    info.hostAtomics = hasAll(device, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                              CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL);
    info.concurrentSharedAccess =
        hasAll(device, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
               CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL);
  } else {
    info.concurrentSharedAccess = info.sharedMemory;
  }
  if (info.systemMemory) info.maxAllocationBytes = info.globalMemoryBytes;
}

std::string findWhyUnusable(const Description& device) {
  const auto holds = [&](cl_device_info name) {
    return deviceValue<cl_bool>(device.id, name) != 0;
  };
  if (!holds(CL_DEVICE_AVAILABLE)) return "the driver says that it is not available";
  if (device.info.codeFormat == CodeFormat::Spirv) {
    if (!takesSpirv(device.id)) return "the driver does not take SPIR-V";
  } else {
    constexpr int kOldestDriver = 520;
    const long release = std::strtol(device.info.driverVersion.c_str(), nullptr, 10);
    std::string whyUnusable = obstacleToPtx(device.info, release >= kOldestDriver);
    if (!whyUnusable.empty()) return whyUnusable;
  }
  if (deviceValue<cl_uint>(device.id, CL_DEVICE_ADDRESS_BITS) != 64) {
    return "its addresses are not 64 bits wide";
  }
  if (device.strategy) return {};
  const std::string choice = settings::choice(settings::OpenClAllocation);
  if (choice == "default") return "it has none of USM, SVM and buffer device addresses";
  return concat("it lacks what ", settings::variable(settings::OpenClAllocation), "=", choice,
                " asks for");
}

/// The doubles that it offers on request have an `fma` that rounds twice. It computes 64-bit
/// atomics without listing them, and reports 8 compute units although it has a thread for each
/// core.
void correctLlvmpipe(DeviceInfo& info) {
  info.features = info.features.without({Feature::SoundBranches, Feature::Float64});
  info.features.set(Feature::Int64Atomics);
  info.computeUnits = std::min(info.computeUnits, std::thread::hardware_concurrency());
}

Description describeDevice(cl_platform_id platform, std::string_view driver, cl_device_id id) {
  Description device;
  device.platform = platform;
  device.id = id;
  device.quirks = quirksOf(driver, deviceValue<cl_uint>(id, CL_DEVICE_VENDOR_ID),
                           typeOf(id) == DeviceType::Gpu);
  device.strategy = chooseStrategy(id, device.quirks);
  readIdentity(id, device.info);
  readLimits(id, device.info);
  device.info.localMemoryBytes -= device.quirks.reservedLocalBytes;
  device.info.isPocl = driver == kPoclName;
  device.info.breaksNestedBarriers = device.quirks.breaksNestedBarriers;
  device.info.prefersInProcessLink = device.quirks.slowLink || device.quirks.linkLosesOptions;
  device.info.cachesVolatileAccesses = device.quirks.cachesVolatileAccesses;
  if (device.quirks.countsExecutionUnits) countSubslices(id, device.info);
  // PoCL passes NVIDIA's queries on, but takes no PTX.
  if (!takesSpirv(id) && !device.info.isPocl && hasExtension(id, "cl_nv_device_attribute_query")) {
    readPtxTarget(id, device.info);
  } else {
    readSpirvTarget(id, device.quirks.liftsSizeLimit && device.strategy == Strategy::Usm,
                    device.info);
  }
  if (device.quirks.compilesForNvptx) {
    using enum Feature;
    device.info.features = device.info.features.without(
        {GenericPointers, AtomicInstructions, FloatDenormals, Float16});
  }
  if (device.quirks.isLlvmpipe) correctLlvmpipe(device.info);
  if (device.strategy) readSharing(id, *device.strategy, device.info);
  device.whyUnusable = findWhyUnusable(device);
  return device;
}

/// Devices that get one context, which lives while one of them is open.
class ContextGroup {
 public:
  /// With a context of another runtime's, that is the one; otherwise it is made when needed.
  explicit ContextGroup(std::shared_ptr<const ContextHandle> borrowed)
      : borrowed_(std::move(borrowed)) {}

  void add(cl_device_id device) { devices_.push_back(device); }

  bool is(const void* native) {
    if (borrowed_) return borrowed_->get() == native;
    const std::lock_guard lock(mutex_);
    const std::shared_ptr<Context> context = context_.lock();
    return context && context->get() == native;
  }

  std::shared_ptr<Context> open(cl_platform_id platform, Strategy strategy) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Context> context = context_.lock();
    if (context) return context;
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    ContextHandle handle =
        borrowed_ ? ContextHandle::borrow(borrowed_->get())
                  : ContextHandle(create("create a context", cl().CreateContext, properties,
                                         devices_.size(), devices_.data(), nullptr, nullptr));
    context = std::make_shared<Context>(std::move(handle), platform, strategy);
    context_ = context;
    return context;
  }

 private:
  std::shared_ptr<const ContextHandle> borrowed_;
  std::vector<cl_device_id> devices_;
  std::mutex mutex_;
  std::weak_ptr<Context> context_;
};

class Adapter final : public backend::Adapter {
 public:
  Adapter(Description description, std::shared_ptr<ContextGroup> group)
      : description_(std::move(description)), group_(std::move(group)) {
    group_->add(description_.id);
  }

  const DeviceInfo& info() const override { return description_.info; }
  std::string whyUnusable() const override { return description_.whyUnusable; }

  std::unique_ptr<backend::Device> open() override {
    if (!whyUnusable().empty())
      throw Error(Failure::NotSupported, info().name, ": ", whyUnusable());
    log::info(info().name, ": memory through ", nameOf(*description_.strategy));
    return std::make_unique<Device>(description_,
                                    group_->open(description_.platform, *description_.strategy));
  }

  bool hasHandles(const NativeHandles& handles) const override {
    return handles.device == description_.id && group_->is(handles.context);
  }

 private:
  Description description_;
  std::shared_ptr<ContextGroup> group_;
};

/// Host memory that the driver allocates is good only within its context.
bool gainsFromSharedContext(const Description& device) {
  if (!device.whyUnusable.empty()) return false;
  if (device.strategy == Strategy::FineSvm) return !device.quirks.svmListsOnFirstDeviceOnly;
  return device.strategy == Strategy::Usm;
}

std::vector<cl_device_id> devicesOf(cl_platform_id id) {
  cl_uint count = 0;
  if (cl().GetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_device_id> devices(count);
  check(cl().GetDeviceIDs(id, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr), "list devices");
  return devices;
}

Platform describePlatform(cl_platform_id id, const std::vector<cl_device_id>& devices,
                          const std::shared_ptr<const ContextHandle>& borrowed = nullptr) {
  Platform platform{queryText(cl().GetPlatformInfo, id, CL_PLATFORM_NAME), {}};
  if (platform.name == kPoclName) advisePocl();
  std::map<Strategy, std::shared_ptr<ContextGroup>> sharedGroups;
  for (cl_device_id device : devices) {
    Description description = describeDevice(id, platform.name, device);
    auto group = std::make_shared<ContextGroup>(borrowed);
    if (gainsFromSharedContext(description)) {
      group = sharedGroups.try_emplace(*description.strategy, group).first->second;
    }
    platform.adapters.push_back(std::make_unique<Adapter>(std::move(description), group));
  }
  return platform;
}

}  // namespace
}  // namespace hipspire::backend::opencl

namespace hipspire::backend {

std::vector<Platform> discoverOpenCl() {
  using namespace opencl;
  const BlockSizedStacks stacks;
  cl_uint count = 0;
  // Khronos's loader cuts this list up where it lies, and child processes would lose its tail.
  constexpr const char* kDrivers = "OCL_ICD_FILENAMES";
  const char* const listed = std::getenv(kDrivers);
  const std::string drivers = listed != nullptr ? listed : "";
  const cl_int status = cl().GetPlatformIDs(0, nullptr, &count);
  if (listed != nullptr && drivers != listed) setenv(kDrivers, drivers.c_str(), /*overwrite=*/1);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) {
    throw Error(Failure::NotSupported, "no OpenCL driver is installed");
  }
  check(status, "list platforms");
  std::vector<cl_platform_id> ids(count);
  check(cl().GetPlatformIDs(count, ids.data(), nullptr), "list platforms");
  std::vector<Platform> platforms;
  platforms.reserve(count);
  for (cl_platform_id id : ids) platforms.push_back(describePlatform(id, devicesOf(id)));
  return platforms;
}

Platform borrowOpenClContext(const NativeHandles& handles) {
  using namespace opencl;
  checkHandles(handles);
  const auto context = std::make_shared<const ContextHandle>(retainContext(handles));
  auto devices = queryList<cl_device_id>(cl().GetContextInfo, context->get(), CL_CONTEXT_DEVICES);
  // A sub-device need not be on the context's list.
  std::erase(devices, handles.device);
  devices.insert(devices.begin(), static_cast<cl_device_id>(handles.device));
  return describePlatform(static_cast<cl_platform_id>(handles.platform), devices, context);
}

}  // namespace hipspire::backend
