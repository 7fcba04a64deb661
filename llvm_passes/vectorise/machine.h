#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>

namespace hipspire::vectorise {

/// An instruction set.
struct Machine {
  llvm::StringLiteral name;
  llvm::StringLiteral processor;  ///< LLVM's name for it
  llvm::StringLiteral sleefVector;
  llvm::StringLiteral sleefScalar;
  unsigned registerBits;
  unsigned narrowestMaskedBits;  ///< of the elements that a load or store can mask
  bool hasMaskRegisters;
  bool gathers;
  bool scatters;
  bool convertsHalves;
};

inline constexpr std::array kMachines{
    Machine{"avx512", "x86-64-v4", "avx512f", "purecfma", 512, 8, true, true, true, true},
    Machine{"avx2", "x86-64-v3", "avx2", "purecfma", 256, 32, false, true, false, true},
    Machine{"x86-64", "x86-64", "sse2", "purec", 128, 128, false, false, false, false}};

/// What is known about a kernel's launches when it is built.
struct LaunchFacts {
  std::array<uint32_t, 3> block{};  ///< zero for a size that is not fixed
  /// Each axis of the grid, times the block's size as a power of two, is below 2^30.
  bool hasSmallGrid = false;
  /// One call runs up to this many blocks that are neighbours along x, and ranks run on through
  /// them.
  uint32_t gang = 1;

  /// Zero if it is not fixed.
  uint32_t threads() const { return block[0] * block[1] * block[2]; }
};

}  // namespace hipspire::vectorise
