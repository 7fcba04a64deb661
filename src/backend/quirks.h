#pragma once

#include <cstdint>
#include <string_view>

namespace hipspire::backend {

inline constexpr std::string_view kPoclName = "Portable Computing Language";
inline constexpr uint32_t kIntelVendor = 0x8086;

/// What a driver's own queries hide or get wrong. The table is in quirks.cpp.
struct Quirks {
  /// Linking several modules costs much more than building one.
  bool slowLink = false;
  /// clCompileProgram drops the options of a program from SPIR-V, and clLinkProgram takes none.
  bool linkLosesOptions = false;
  /// The compute units that it counts are the execution units, of which a work-group uses many.
  bool countsExecutionUnits = false;
  /// See DeviceInfo::cachesVolatileAccesses.
  bool cachesVolatileAccesses = false;
  /// The width of the memory bus is reported as that of an address.
  bool misstatesBusWidth = false;
  /// With a flag of Intel's, USM can be larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE.
  bool liftsSizeLimit = false;
  /// A core runs as many work-groups at once as fit; see groupsOnIntelCore.
  bool hasIntelCores = false;
  /// Asking for a program's binary compiles it once more, and the driver has a cache of its own.
  bool recompilesForBinary = false;
  /// With indirect access, each launch visits every allocation that the driver made.
  bool slowIndirectAccess = false;
  /// Only kernels of a context's first device can be given a list of SVM allocations.
  bool svmListsOnFirstDeviceOnly = false;
  /// A wait for an event keeps a core busy, however long it takes.
  bool spinsWhileWaiting = false;
  /// A kernel's largest work-group is reported as a constant, below what the kernel can do.
  bool understatesGroupSize = false;
  /// A barrier in a branch that all work-items take is compiled wrongly, and one in a loop badly.
  bool breaksNestedBarriers = false;
  /// SPIR-V goes to LLVM's NVPTX target as it is, where the number of generic pointers means
  /// constant memory. That breaks them, and every atomic instruction. Maths functions flush
  /// denormals.
  bool compilesForNvptx = false;
  /// Mesa's software renderer, which misreports several things.
  bool isLlvmpipe = false;
  /// How much of the local memory that a device reports its kernels cannot have.
  unsigned reservedLocalBytes = 0;
};

/// Sets the variables through which PoCL is told to avoid its faults, unless the user has. It reads
/// them when it first compiles, and has no other way in.
void advisePocl();

/// `driver` is the name of a Platform.
Quirks quirksOf(std::string_view driver, uint32_t vendor, bool isGpu);
Quirks quirksOfLevelZero(uint32_t vendor);

}  // namespace hipspire::backend
