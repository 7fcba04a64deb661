// The few numbers of the SPIR-V specification that Hipspire reads and writes itself. The toolchain
// has SPIRV-Tools but not SPIRV-Headers.
#pragma once

#include <cstdint>

namespace hipspire::spirv {

constexpr uint32_t kMagicNumber = 0x07230203;
constexpr uint32_t kHeaderWords = 5;

enum Opcode : uint32_t {
  OpName = 5,
  OpMemberName = 6,
  OpEntryPoint = 15,
  OpExecutionMode = 16,
  OpCapability = 17,
  OpTypeFloat = 22,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpVariable = 59,
  OpDecorate = 71,
  OpMemberDecorate = 72,
  OpDecorateId = 332,
};

enum Capability : uint32_t {
  CapabilityFloat16Buffer = 8,
  CapabilityFloat16 = 9,
  CapabilityFloat64 = 10,
  CapabilitySubgroupDispatch = 58,
};

constexpr uint32_t kExecutionModeSubgroupSize = 35;
constexpr uint32_t kStorageClassInput = 1;
constexpr uint32_t kDecorationFuncParamAttr = 38;
constexpr uint32_t kDecorationLinkageAttributes = 41;
constexpr uint32_t kFuncParamAttrSext = 1;
constexpr uint32_t kLinkageTypeImport = 1;

constexpr uint32_t opcodeOf(uint32_t firstWord) { return firstWord & 0xffff; }
constexpr uint32_t firstWord(Opcode opcode, uint32_t words) { return words << 16 | opcode; }

}  // namespace hipspire::spirv
