#include "llvm_passes/support/records.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "llvm_passes/support/imports.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

// These are attributes, because those follow a parameter when passes add or drop others.
constexpr StringLiteral kParameter = "hipspire-parameter";
constexpr StringLiteral kOffset = "hipspire-offset";
constexpr StringLiteral kSize = "hipspire-size";
constexpr StringLiteral kSynchronisation = "hipspire-synchronisation";
// For each kernel: its name, the offset and size of each argument, and the offsets of pointers.
// It names the kernel, since passes replace the function when they change its parameters.
constexpr StringLiteral kArguments = "hipspire.arguments";
// The segment's image, its five numbers, and its relocations.
constexpr StringLiteral kData = "hipspire.data";
// For each variable: its name, and its offset, size and constness.
constexpr StringLiteral kVariables = "hipspire.variables";

// In the order of their enums.
constexpr StringLiteral kParameterKinds[] = {"value",       "pointer",    "argument-block",
                                             "module-data", "grid-state", "dynamic-shared"};
constexpr StringLiteral kSynchronisations[] = {"none", "uniform-barriers", "uniform-warps",
                                               "divergent", "nested-barriers"};

template <typename Enum>
Enum parseEnum(ArrayRef<StringLiteral> names, StringRef name) {
  return static_cast<Enum>(find(names, name) - names.begin());
}

/// Adds a row of a text and some lists of numbers to a table.
void addRow(Module& module, StringRef table, StringRef text,
            std::initializer_list<ArrayRef<uint64_t>> lists) {
  LLVMContext& context = module.getContext();
  SmallVector<Metadata*> row{MDString::get(context, text)};
  for (const ArrayRef<uint64_t> list : lists) {
    row.push_back(ConstantAsMetadata::get(ConstantDataArray::get(context, list)));
  }
  module.getOrInsertNamedMetadata(table)->addOperand(MDTuple::get(context, row));
}

SmallVector<const MDNode*> rowsOf(const Module& module, StringRef table) {
  const NamedMDNode* rows = module.getNamedMetadata(table);
  return rows != nullptr ? to_vector_of<const MDNode*>(rows->operands())
                         : SmallVector<const MDNode*>();
}

StringRef textOf(const MDNode* row) { return cast<MDString>(row->getOperand(0))->getString(); }

std::vector<uint64_t> listOf(const MDNode* row, unsigned index) {
  const auto* array = mdconst::extract<Constant>(row->getOperand(1 + index));
  std::vector<uint64_t> list(array->getType()->getArrayNumElements());
  for (auto [i, number] : enumerate(list)) {
    number = cast<ConstantInt>(array->getAggregateElement(i))->getZExtValue();
  }
  return list;
}

abi::ParameterRecord describeParameter(AttributeSet attributes) {
  const auto text = [&](StringRef name) {
    return attributes.getAttribute(name).getValueAsString();
  };
  abi::ParameterRecord record{
      parseEnum<abi::ParameterRecord::Kind>(kParameterKinds, text(kParameter))};
  to_integer(text(kOffset), record.offset);
  to_integer(text(kSize), record.size);
  record.isConstant = attributes.hasAttribute(kConstantsAttribute);
  return record;
}

bool holdsDouble(const Type* type) {
  return type->isDoubleTy() || any_of(type->subtypes(), holdsDouble);
}

bool usesDouble(const Instruction& instruction) {
  if (calleeName(instruction) == "__hipspire_matrix_mma_f64") return true;  // passed as words
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    if (holdsDouble(address->getSourceElementType())) return true;
  }
  if (const auto* slot = dyn_cast<AllocaInst>(&instruction))
    return holdsDouble(slot->getAllocatedType());
  return holdsDouble(instruction.getType()) ||
         any_of(instruction.operands(), [](const Use& use) { return holdsDouble(use->getType()); });
}

void findVariables(Value* value, SetVector<GlobalVariable*>& variables) {
  if (auto* variable = dyn_cast<GlobalVariable>(value)) {
    variables.insert(variable);
  } else if (isa<ConstantExpr, ConstantAggregate>(value)) {
    for (Value* operand : cast<Constant>(value)->operands()) findVariables(operand, variables);
  }
}

void describeUses(Function& kernel, abi::KernelRecord& record) {
  SetVector<GlobalVariable*> shared;
  for (Function* function : functionsCalledFrom(kernel)) {
    record.usesStack |= function->getName() == kStackBytes;
    for (Instruction& instruction : instructions(function)) {
      if (usesDouble(instruction)) record.features.set(Feature::Float64);
      for (Value* operand : instruction.operands()) findVariables(operand, shared);
    }
  }
  const DataLayout& layout = kernel.getDataLayout();
  for (const GlobalVariable* variable : shared) {
    record.staticSharedBytes =
        alignTo(record.staticSharedBytes, variable->getPointerAlignment(layout)) +
        layout.getTypeAllocSize(variable->getValueType());
  }
}

abi::KernelRecord describeKernel(Function& kernel, const MDNode* layout) {
  const auto text = [&](StringRef name) { return kernel.getFnAttribute(name).getValueAsString(); };
  abi::KernelRecord record;
  record.name = kernel.getName();
  const std::vector<uint64_t> offsets = listOf(layout, 0);
  const std::vector<uint64_t> sizes = listOf(layout, 1);
  for (const auto [offset, size] : zip(offsets, sizes)) {
    record.arguments.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(size)});
    record.argumentBytes = offset + size;
  }
  append_range(record.pointerOffsets, listOf(layout, 2));
  for (const Argument& parameter : kernel.args()) {
    record.parameters.push_back(
        describeParameter(kernel.getAttributes().getParamAttrs(parameter.getArgNo())));
  }
  record.synchronisation =
      parseEnum<abi::Synchronisation>(kSynchronisations, text(kSynchronisation));
  record.usesDeviceState = kernel.hasFnAttribute(kDeviceStateAttribute);
  record.maxThreadsPerBlock = kernel.getFnAttributeAsParsedInteger(kMaxThreadsAttribute);
  record.minBlocksPerMultiprocessor = kernel.getFnAttributeAsParsedInteger(kMinBlocksAttribute);
  record.architecture =
      kernel.getFnAttributeAsParsedInteger(kArchitectureAttribute, abi::kOldestArchitecture);
  record.flushesDenormals = kernel.hasFnAttribute("hipspire-flushes-denormals");
  describeUses(kernel, record);
  return record;
}

}  // namespace

void noteArguments(Function& kernel, const abi::KernelRecord& layout) {
  SmallVector<uint64_t> offsets;
  SmallVector<uint64_t> sizes;
  for (const auto& [offset, size] : layout.arguments) {
    offsets.push_back(offset);
    sizes.push_back(size);
  }
  addRow(*kernel.getParent(), kArguments, kernel.getName(),
         {offsets, sizes, to_vector_of<uint64_t>(layout.pointerOffsets)});
}

void noteParameter(Argument& parameter, const abi::ParameterRecord& record) {
  AttrBuilder attributes(parameter.getContext());
  attributes.addAttribute(kParameter, kParameterKinds[static_cast<size_t>(record.kind)]);
  if (record.size != 0 || record.offset != 0) {
    attributes.addAttribute(kOffset, utostr(record.offset));
    attributes.addAttribute(kSize, utostr(record.size));
  }
  if (record.isConstant) attributes.addAttribute(kConstantsAttribute);
  parameter.addAttrs(attributes);
}

void noteSynchronisation(Function& kernel, abi::Synchronisation kind) {
  kernel.addFnAttr(kSynchronisation, kSynchronisations[static_cast<size_t>(kind)]);
}

void noteData(Module& module, const abi::DataRecord& data, StringRef image) {
  addRow(module, kData, image,
         {{data.size, data.alignment, data.readOnlyBegin, data.readOnlyEnd, data.constantEnd},
          data.relocations});
  for (const auto& [name, offset, size, isConstant] : data.variables) {
    addRow(module, kVariables, name, {{offset, size, isConstant}});
  }
}

abi::ModuleRecord describeModule(Module& module) {
  abi::ModuleRecord record;
  for (const MDNode* row : rowsOf(module, kData)) {
    const std::vector<uint64_t> numbers = listOf(row, 0);
    record.data = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], listOf(row, 1), {}};
  }
  for (const MDNode* row : rowsOf(module, kVariables)) {
    const std::vector<uint64_t> numbers = listOf(row, 0);
    record.data.variables.push_back({textOf(row).str(), numbers[0], numbers[1], numbers[2] != 0});
  }
  StringMap<const MDNode*> layouts;
  for (const MDNode* row : rowsOf(module, kArguments)) layouts[textOf(row)] = row;
  for (Function* kernel : kernelsOf(module)) {
    record.kernels.push_back(describeKernel(*kernel, layouts.at(kernel->getName())));
  }
  return record;
}

StringRef initialDataOf(const Module& module) {
  const SmallVector<const MDNode*> rows = rowsOf(module, kData);
  return rows.empty() ? "" : textOf(rows.front());
}

}  // namespace hipspire::passes
