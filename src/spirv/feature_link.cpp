#include "spirv/feature_link.h"

#include <map>
#include <spirv-tools/linker.hpp>
#include <utility>

#include "spirv/variants.h"
#include "support/error.h"
#include "support/log.h"

namespace hipspire::spirv {
namespace {

const Variant& pickVariant(const std::string& import, FeatureSet features) {
  std::vector<std::string> passedOver;
  for (const Variant& variant : variants()) {
    if (!import.starts_with(concat("__hipspire_", variant.group, "_"))) continue;
    if (!variant.module().exports(import)) continue;
    const FeatureSet missing = variant.needs.without(features);
    if (!missing.empty()) {
      passedOver.push_back(concat(variant.name, " needs ", join(missing.names(), " and ")));
      continue;
    }
    std::string reason = join(passedOver, "; ");
    if (reason.empty() && !variant.needs.empty()) {
      reason = "the device has " + join(variant.needs.names(), " and ");
    }
    // A pick that no feature decided is of little interest.
    if (reason.empty()) {
      log::debug("linking ", import, " from ", variant.group, "/", variant.name);
    } else {
      log::info("linking ", import, " from ", variant.group, "/", variant.name, ": ", reason);
    }
    return variant;
  }
  if (passedOver.empty()) {
    throw Error(Failure::NotSupported, "it calls ", import,
                ", which this runtime lacks; was it compiled by a later Hipspire?");
  }
  throw Error(Failure::NotSupported, "the device has no variant of ", import, ": ",
              join(passedOver, "; "));
}

}  // namespace

std::vector<std::string> pickVariants(const Names& imports, FeatureSet features) {
  std::map<const Variant*, Names> wanted;
  std::map<const Variant*, std::string> slices;
  Names resolved;
  for (Names open = imports; !open.empty();) {
    std::set<const Variant*> grown;
    for (const std::string& import : std::exchange(open, {})) {
      if (!resolved.insert(import).second) continue;
      const Variant* variant = &pickVariant(import, features);
      wanted[variant].insert(import);
      grown.insert(variant);
    }
    for (const Variant* variant : grown) {
      Slice slice = variant->module().sliceExports(wanted[variant]);
      open.merge(slice.imports);
      slices[variant] = std::move(slice.binary);
    }
  }
  std::vector<std::string> libraries;
  libraries.reserve(slices.size());
  for (auto& [variant, slice] : slices) libraries.push_back(std::move(slice));
  return libraries;
}

std::string link(std::span<const std::string> modules, std::string_view kernel) {
  std::vector<std::vector<uint32_t>> inputs;
  for (const std::string& module : modules) inputs.push_back(toWords(module));

  std::string errors;
  spvtools::Context context(SPV_ENV_UNIVERSAL_1_3);
  context.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                 const char* message) { errors += message; });
  spvtools::LinkerOptions options;
  options.SetUseHighestVersion(true);
  std::vector<uint32_t> linked;
  if (spvtools::Link(context, inputs, &linked, options) != SPV_SUCCESS) {
    throw Error(Failure::BuildFailed, "linking the device library failed: ", errors);
  }
  const std::string_view binary(reinterpret_cast<const char*>(linked.data()),
                                linked.size() * sizeof(uint32_t));
  return Module(binary).sliceKernel(kernel).binary;
}

}  // namespace hipspire::spirv
