#include "backend/cpu/host.h"

#include <cpuid.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "abi/cpu_kernel.h"
#include "backend/common.h"
#include "support/installation.h"
#include "support/settings.h"

namespace hipspire::backend::cpu {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kMostThreads = 1024;
constexpr uint32_t kLargestBlock = 1024;
/// For processors that do not tell theirs.
constexpr uint32_t kUsualMegahertz = 2000;

/// Calls `visit` with the folder of each control group that holds the process, and of its parents.
/// `controller` names the hierarchy under version 1.
template <typename Visit>
void forEachControlGroup(std::string_view controller, Visit visit) {
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(memberships, number, ':') &&
                                               std::getline(memberships, controllers, ':') &&
                                               std::getline(memberships, group);) {
    if (!controllers.empty() && std::ranges::count(split(controllers, ','), controller) == 0)
      continue;
    for (fs::path path = fs::path(group).relative_path();; path = path.parent_path()) {
      visit(fs::path("/sys/fs/cgroup") / controllers / path);
      if (path.empty()) break;
    }
  }
}

double processorQuota() {
  double least = kMostThreads;
  forEachControlGroup("cpu", [&](const fs::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  });
  return least;
}

size_t usableMemory() {
  size_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  forEachControlGroup("memory", [&](const fs::path& group) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (size_t limit = 0; std::ifstream(group / file) >> limit) least = std::min(least, limit);
    }
  });
  return least;
}

std::string bestInstructionSet() {
  if (__builtin_cpu_supports("x86-64-v4")) return "avx512";
  return __builtin_cpu_supports("x86-64-v3") ? "avx2" : "x86-64";
}

std::string instructionSet() {
  std::string best = bestInstructionSet();
  std::string wanted = settings::choice(settings::CpuIsa);
  if (wanted == "auto") return best;
  if (wanted != "x86-64" && wanted != best && best != "avx512") {
    throw Error(Failure::InvalidSetting, settings::variable(settings::CpuIsa), "=", wanted,
                ", but this processor has only ", best);
  }
  return wanted;
}

std::string brandName() {
  std::array<uint32_t, 13> words{};
  for (size_t leaf = 0; leaf < 3; ++leaf) {
    uint32_t* part = &words[4 * leaf];
    __get_cpuid(0x80000002 + leaf, part, part + 1, part + 2, part + 3);
  }
  std::string name = reinterpret_cast<const char*>(words.data());
  name.erase(name.find_last_not_of(' ') + 1);
  return name.erase(0, name.find_first_not_of(' '));
}

uint32_t baseMegahertz() {
  uint32_t megahertz = 0;
  uint32_t unused = 0;
  __get_cpuid(0x16, &megahertz, &unused, &unused, &unused);
  return megahertz != 0 ? megahertz : kUsualMegahertz;
}

}  // namespace

uint32_t usableCores() {
  if (const std::optional<uint64_t> asked = settings::number(settings::CpuThreads)) {
    if (*asked == 0 || *asked > kMostThreads) {
      throw Error(Failure::InvalidSetting, settings::variable(settings::CpuThreads),
                  " must be from 1 to ", kMostThreads);
    }
    return *asked;
  }
  cpu_set_t allowed;
  const long processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min(processors, std::lround(std::ceil(processorQuota())));
}

DeviceInfo describeHost() {
  DeviceInfo info;
  info.name = brandName();
  info.vendor = "Hipspire";
  info.driverVersion = installation::version();
  info.type = DeviceType::Cpu;
  info.codeFormat = CodeFormat::HostObject;
  info.instructionSet = instructionSet();
  info.features = {Feature::Float64,         Feature::Int64Atomics,
                   Feature::FloatAtomics,    Feature::DoubleAtomics,
                   Feature::ExactDivision,   Feature::FloatDenormals,
                   Feature::GenericPointers, Feature::GroupCollectives,
                   Feature::SystemScope,     Feature::AtomicInstructions,
                   Feature::SoundBranches};
  info.computeUnits = usableCores();
  info.clockKilohertz = baseMegahertz() * 1000;
  info.maxWorkGroupSize = info.maxWorkItemsPerComputeUnit = kLargestBlock;
  info.maxWorkGroupExtent = {kLargestBlock, kLargestBlock, kLargestBlock};
  info.maxGroupCount = kUsualGroupCount;
  info.globalMemoryBytes = info.maxAllocationBytes = usableMemory();
  info.localMemoryBytes = kCpuSharedBytes;
  info.cacheBytes = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L);
  info.copyEngines = 2;
  info.integrated = info.mapsHostMemory = info.sharedMemory = info.systemMemory = true;
  return info;
}

}  // namespace hipspire::backend::cpu
