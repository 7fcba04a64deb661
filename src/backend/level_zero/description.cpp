#include "backend/level_zero/description.h"

#include <algorithm>
#include <bit>

#include "backend/common.h"
#include "backend/quirks.h"

namespace hipspire::backend::level_zero {
namespace {

constexpr const char* kQuery = "query the device";
constexpr std::string_view kExactDivision = "-ze-fp32-correctly-rounded-divide-sqrt";
constexpr std::string_view kWideOffsets = "-ze-opt-greater-than-4GB-buffer-required";

bool hasAll(uint32_t flags, uint32_t wanted) { return (flags & wanted) == wanted; }

class Reader {
 public:
  Reader(ze_driver_handle_t driver, Description& description)
      : description_(description),
        info_(description.info),
        device_(description.device),
        extensions_(enumerate(ze_driver_extension_properties_t{}, ze().DriverGetExtensionProperties,
                              driver)) {
    readDriver(driver);
    readDevice();
    readLimits();
    readEngines();
    readMemory();
    readCompiler();
  }

 private:
  bool hasExtension(std::string_view name) const {
    return std::ranges::any_of(extensions_, [&](const auto& known) { return known.name == name; });
  }

  void readDriver(ze_driver_handle_t driver) {
    ze_api_version_t version{};
    check(ze().DriverGetApiVersion(driver, &version), kQuery);
    description_.apiVersion = version;
    auto properties = blank<ze_driver_properties_t>(ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    check(ze().DriverGetProperties(driver, &properties), kQuery);
    const uint32_t number = driverNumber_ = properties.driverVersion;
    info_.driverVersion = concat(number >> 24, ".", (number >> 16) & 0xff, ".", number & 0xffff);
  }

  void readDevice() {
    // The newer type gives the timer's rate in hertz, the older its tick in whole nanoseconds.
    const bool hertz = description_.apiVersion >= ZE_API_VERSION_1_2;
    auto device = blank<ze_device_properties_t>(hertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                      : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
    auto units = blank<ze_eu_count_ext_t>(ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
    if (hasExtension(ZE_EU_COUNT_EXT_NAME)) device.pNext = &units;
    check(ze().DeviceGetProperties(device_, &device), kQuery);
    description_.quirks = quirksOfLevelZero(device.vendorId);
    // Intel's driver had in-order lists long before it reported their version. DPC++ trusts them
    // from this build on, and takes a list that it borrows from such a driver to be one.
    constexpr uint32_t kIntelInOrderBuild = 0x01030000 + 32149;
    description_.hasInOrderLists =
        description_.apiVersion >= kInOrderVersion ||
        (device.vendorId == kIntelVendor && driverNumber_ >= kIntelInOrderBuild);
    const auto resolution = static_cast<double>(device.timerResolution);
    description_.timer = {hertz ? 1e9 / resolution : resolution, device.timestampValidBits};
    description_.ordinaryAllocationBytes = device.maxMemAllocSize;
    description_.pagesOnDemand = hasAll(device.flags, ZE_DEVICE_PROPERTY_FLAG_ONDEMANDPAGING);

    info_.name = device.name;
    info_.vendor = device.vendorId == kIntelVendor ? "Intel(R) Corporation"
                                                   : concat("vendor 0x", std::hex, device.vendorId);
    info_.breaksNestedBarriers = description_.quirks.breaksNestedBarriers;
    info_.cachesVolatileAccesses = description_.quirks.cachesVolatileAccesses;
    info_.type = device.type == ZE_DEVICE_TYPE_GPU    ? DeviceType::Gpu
                 : device.type == ZE_DEVICE_TYPE_CPU  ? DeviceType::Cpu
                 : device.type == ZE_DEVICE_TYPE_FPGA ? DeviceType::Fpga
                                                      : DeviceType::Accelerator;
    info_.uuid = std::bit_cast<decltype(info_.uuid)>(device.uuid);
    // A work-group runs on one subslice. Where some are fused off, the count for a slice is rounded
    // up, and only the number of execution units tells.
    info_.computeUnits = units.numTotalEUs != 0 && device.numEUsPerSubslice != 0
                             ? units.numTotalEUs / device.numEUsPerSubslice
                             : device.numSlices * device.numSubslicesPerSlice;
    info_.maxWorkItemsPerComputeUnit =
        device.numEUsPerSubslice * device.numThreadsPerEU * kSubgroupSize;
    info_.clockKilohertz = device.coreClockRate * 1000;
    info_.errorCorrection = hasAll(device.flags, ZE_DEVICE_PROPERTY_FLAG_ECC);
    info_.integrated = hasAll(device.flags, ZE_DEVICE_PROPERTY_FLAG_INTEGRATED);
    info_.highestPriority = -1;

    auto pci = blank<ze_pci_ext_properties_t>(ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
    if (hasExtension(ZE_PCI_PROPERTIES_EXT_NAME) &&
        ze().DevicePciGetPropertiesExt(device_, &pci) == ZE_RESULT_SUCCESS) {
      info_.pciDomain = pci.address.domain;
      info_.pciBus = pci.address.bus;
      info_.pciDevice = pci.address.device;
    }
  }

  void readLimits() {
    auto limits =
        blank<ze_device_compute_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
    check(ze().DeviceGetComputeProperties(device_, &limits), kQuery);
    info_.maxWorkGroupSize = limits.maxTotalGroupSize;
    info_.maxWorkGroupExtent = {limits.maxGroupSizeX, limits.maxGroupSizeY, limits.maxGroupSizeZ};
    info_.maxGroupCount = {std::min(limits.maxGroupCountX, kUsualGroupCount.x),
                           std::min(limits.maxGroupCountY, kUsualGroupCount.y),
                           std::min(limits.maxGroupCountZ, kUsualGroupCount.z)};
    info_.localMemoryBytes = limits.maxSharedLocalMemory;
    const std::span sizes(limits.subGroupSizes, limits.numSubGroupSizes);
    info_.features.set(Feature::Subgroups, std::ranges::count(sizes, kSubgroupSize) != 0);
  }

  void readEngines() {
    const auto groups = enumerate(blank<ze_command_queue_group_properties_t>(
                                      ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
                                  ze().DeviceGetCommandQueueGroupProperties, device_);
    std::optional<Engines> compute;
    for (uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal) {
      const uint32_t flags = groups[ordinal].flags;
      const Engines engines{
          ordinal, groups[ordinal].numQueues,
          hasAll(flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS)};
      if (!hasAll(flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY)) continue;
      // Later groups are special: a graphics engine, or copy engines for links between devices.
      auto& kind =
          hasAll(flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) ? compute : description_.copy;
      if (!kind) kind = engines;
    }
    if (!compute) description_.whyUnusable = "it has no engine that computes";
    description_.compute = compute.value_or(Engines{});
    info_.copyEngines = description_.copy ? description_.copy->count : 0;
  }

  void readMemory() {
    for (const auto& memory :
         enumerate(blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES),
                   ze().DeviceGetMemoryProperties, device_)) {
      info_.globalMemoryBytes += memory.totalSize;
      info_.memoryClockKilohertz = memory.maxClockRate * 1000;
      info_.memoryBusBits = description_.quirks.misstatesBusWidth ? 0 : memory.maxBusWidth;
    }
    for (const auto& cache :
         enumerate(blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES),
                   ze().DeviceGetCacheProperties, device_)) {
      info_.cacheBytes = std::max(info_.cacheBytes, cache.cacheSize);
    }
    info_.maxAllocationBytes = hasExtension(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME)
                                   ? info_.globalMemoryBytes
                                   : description_.ordinaryAllocationBytes;
    auto access = blank<ze_device_memory_access_properties_t>(
        ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
    check(ze().DeviceGetMemoryAccessProperties(device_, &access), kQuery);
    info_.mapsHostMemory = hasAll(access.hostAllocCapabilities, ZE_MEMORY_ACCESS_CAP_FLAG_RW);
    info_.hostAtomics = hasAll(access.hostAllocCapabilities, ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC);
    info_.mapsRegisteredMemory =
        info_.mapsHostMemory && hasExtension(SystemMemoryDescriptor::kExtension);
    info_.concurrentSharedAccess =
        hasAll(access.sharedSingleDeviceAllocCapabilities, ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);
    info_.sharedMemory =
        hasAll(access.sharedSingleDeviceAllocCapabilities, ZE_MEMORY_ACCESS_CAP_FLAG_RW);
  }

  void readCompiler() {
    auto atomics =
        blank<ze_float_atomic_ext_properties_t>(ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES);
    auto code = blank<ze_device_module_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
    if (hasExtension(ZE_FLOAT_ATOMICS_EXT_NAME)) code.pNext = &atomics;
    check(ze().DeviceGetModuleProperties(device_, &code), kQuery);
    if (code.spirvVersionSupported == 0)
      description_.whyUnusable = "the driver does not take SPIR-V";

    const bool canRound = hasAll(code.fp32flags, ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);
    std::vector<std::string> options;
    if (canRound) options.emplace_back(kExactDivision);
    if (info_.maxAllocationBytes > kNarrowOffsetBytes) options.emplace_back(kWideOffsets);
    info_.buildOptions = buildOptions(options);
    const auto hasOption = [&](std::string_view option) {
      return info_.buildOptions.find(option) != std::string::npos;
    };
    // Without the option, kernels would wrap around in a larger allocation.
    if (!hasOption(kWideOffsets)) {
      info_.maxAllocationBytes = std::min(info_.maxAllocationBytes, kNarrowOffsetBytes);
    }

    constexpr uint32_t kAdds =
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD;
    const bool float64 = hasAll(code.flags, ZE_DEVICE_MODULE_FLAG_FP64);
    FeatureSet& features = info_.features;
    features = {Feature::GenericPointers, Feature::GroupCollectives, Feature::SystemScope,
                Feature::AtomicInstructions, Feature::SoundBranches};
    features.set(Feature::Float64, float64);
    features.set(Feature::Float16, hasAll(code.flags, ZE_DEVICE_MODULE_FLAG_FP16));
    features.set(Feature::Int64Atomics, hasAll(code.flags, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS));
    features.set(Feature::FloatAtomics, hasAll(atomics.fp32Flags, kAdds));
    features.set(Feature::DoubleAtomics, float64 && hasAll(atomics.fp64Flags, kAdds));
    features.set(Feature::ExactDivision, canRound && hasOption(kExactDivision));
    features.set(Feature::FloatDenormals, hasAll(code.fp32flags, ZE_DEVICE_FP_FLAG_DENORM));
    features.set(Feature::MultiInputLink, hasExtension(ZE_MODULE_PROGRAM_EXP_NAME));
  }

  Description& description_;
  DeviceInfo& info_;
  ze_device_handle_t device_;
  std::vector<ze_driver_extension_properties_t> extensions_;
  uint32_t driverNumber_ = 0;
};

}  // namespace

bool isNpu(ze_device_handle_t device) {
  auto properties = blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  return ze().DeviceGetProperties(device, &properties) == ZE_RESULT_SUCCESS &&
         properties.type == ZE_DEVICE_TYPE_VPU;
}

Description describeDevice(ze_driver_handle_t driver, ze_device_handle_t device) {
  Description description;
  description.driver = driver;
  description.device = device;
  try {
    const Reader reader(driver, description);
  } catch (const Error& refusal) {
    description.whyUnusable = refusal.what();
  }
  return description;
}

}  // namespace hipspire::backend::level_zero
