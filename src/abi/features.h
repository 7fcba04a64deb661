#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace hipspire {

/// What devices differ in, as far as building a kernel goes.
enum class Feature {
  Float64,
  Float16,
  Int64Atomics,
  FloatAtomics,    ///< SPV_EXT_shader_atomic_float_add on float, in global and local memory
  DoubleAtomics,   ///< the same on double
  Subgroups,       ///< a required subgroup size of 32, with non-uniform shuffle and ballot
  ExactDivision,   ///< the driver rounds float division and square root correctly
  FloatDenormals,  ///< float arithmetic keeps denormals
  MultiInputLink,  ///< the driver links several SPIR-V modules
  GenericPointers,
  GroupCollectives,    ///< reductions over a work-group
  SystemScope,         ///< atomics and fences can name the scope of all devices and the host
  AtomicInstructions,  ///< SPIR-V's atomics and fences; only PoCL's CUDA device has a substitute
  SoundBranches,       ///< a branch that is not taken has no effect, which only llvmpipe gets wrong
};

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) set(feature);
  }

  /// Throws InvalidValue, listing the right names, for an unknown one.
  static FeatureSet fromNames(const std::vector<std::string>& names);
  std::vector<std::string> names() const;

  constexpr void set(Feature feature, bool present = true) {
    bits_ = present ? bits_ | bit(feature) : bits_ & ~bit(feature);
  }
  constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr FeatureSet without(FeatureSet other) const {
    other.bits_ = bits_ & ~other.bits_;
    return other;
  }
  bool operator==(const FeatureSet&) const = default;

 private:
  static constexpr uint32_t bit(Feature feature) { return 1U << static_cast<int>(feature); }

  uint32_t bits_ = 0;
};

// In the order of the enum. Fat binaries store these names.
inline constexpr std::array<std::string_view, 14> kFeatureNames = {"fp64",
                                                                   "fp16",
                                                                   "int64-atomics",
                                                                   "float-atomics",
                                                                   "double-atomics",
                                                                   "subgroups",
                                                                   "exact-division",
                                                                   "float-denormals",
                                                                   "multi-input-link",
                                                                   "generic-pointers",
                                                                   "group-collectives",
                                                                   "system-scope",
                                                                   "atomic-instructions",
                                                                   "sound-branches"};

inline FeatureSet FeatureSet::fromNames(const std::vector<std::string>& names) {
  FeatureSet features;
  for (const std::string& name : names) {
    const auto* found = std::ranges::find(kFeatureNames, name);
    if (found == kFeatureNames.end()) {
      throw Error(Failure::InvalidValue, "unknown feature '", name, "'; the features are ",
                  join(kFeatureNames, ", "));
    }
    features.set(static_cast<Feature>(found - kFeatureNames.begin()));
  }
  return features;
}

inline std::vector<std::string> FeatureSet::names() const {
  std::vector<std::string> result;
  for (size_t i = 0; i < kFeatureNames.size(); ++i) {
    if (has(static_cast<Feature>(i))) result.emplace_back(kFeatureNames[i]);
  }
  return result;
}

}  // namespace hipspire
