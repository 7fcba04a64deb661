#pragma once

#include <cstdlib>
#include <string>

namespace hipspire::core {

/// ".rank3" in a process that an MPI launcher started, for the names of its files; else empty.
inline std::string rankSuffix() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const char* const value = std::getenv(variable);
    if (value != nullptr) return ".rank" + std::to_string(std::strtoul(value, nullptr, 10));
  }
  return "";
}

}  // namespace hipspire::core
