// Replaces imports with the instructions that they stand for, where the GPU has those. The others
// get their emulations from the device library.

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

#include "llvm_passes/nvptx/architecture.h"
#include "llvm_passes/nvptx/passes.h"
#include "llvm_passes/support/cache_hints.h"
#include "llvm_passes/support/ir.h"
#include "llvm_passes/support/matrices.h"

using namespace llvm;

namespace hipspire::passes {
namespace {

enum class Effect { None, Memory, MeetsOthers };

/// An import that is always the same text. Its result and then its arguments are the operands, each
/// with a letter for its constraint. An `r` shortens a shared address to its 32 bits.
struct FixedText {
  StringLiteral import;
  unsigned since;
  Effect effect;
  StringLiteral constraints;
  StringLiteral text;
};

#define TEST_WAIT(form) \
  "{.reg .pred p; mbarrier.test_wait" form ".shared.b64 p, [$1], $2; selp.u32 $0, 1, 0, p;}"
// Before sm_90 there is only the fused operation on bfloat16.
#define BFLOAT_ARITHMETIC(two, type, r, bits, one, minusZero)                           \
  {"bfloat_fma" two, 80, Effect::None, "=" r r r r, "fma.rn." type " $0, $1, $2, $3;"}, \
      {"bfloat_add" two, 80, Effect::None, "=" r r r,                                   \
       "{.reg ." bits " c; mov." bits " c, " one "; fma.rn." type " $0, $1, c, $2;}"},  \
      {"bfloat_mul" two, 80, Effect::None, "=" r r r,                                   \
       "{.reg ." bits " c; mov." bits " c, " minusZero "; fma.rn." type " $0, $1, $2, c;}"}

constexpr FixedText kInstructions[] = {
    {"barrier_reset", 70, Effect::None, "", ""},
    {"barrier_sync", 70, Effect::MeetsOthers, "rr", "barrier.sync $0, $1;"},
    {"barrier_wait", 70, Effect::MeetsOthers, "rr", "barrier.sync $0, $1;"},
    {"barrier_arrive", 70, Effect::MeetsOthers, "rr", "barrier.arrive $0, $1;"},
    {"barrier_count", 70, Effect::MeetsOthers, "=rrrr",
     "{.reg .pred p; setp.ne.u32 p, $3, 0; barrier.red.popc.u32 $0, $1, $2, p;}"},

    {"mbarrier_init", 80, Effect::Memory, "rr", "mbarrier.init.shared.b64 [$0], $1;"},
    {"mbarrier_invalidate", 80, Effect::Memory, "r", "mbarrier.inval.shared.b64 [$0];"},
    {"mbarrier_arrive", 80, Effect::Memory, "=lr", "mbarrier.arrive.shared.b64 $0, [$1];"},
    {"mbarrier_drop", 80, Effect::Memory, "=lr", "mbarrier.arrive_drop.shared.b64 $0, [$1];"},
    {"mbarrier_arrive_early", 80, Effect::Memory, "=lrr",
     "mbarrier.arrive.noComplete.shared.b64 $0, [$1], $2;"},
    {"mbarrier_drop_early", 80, Effect::Memory, "=lrr",
     "mbarrier.arrive_drop.noComplete.shared.b64 $0, [$1], $2;"},
    {"mbarrier_test", 80, Effect::Memory, "=rrl", TEST_WAIT("")},
    {"mbarrier_test_parity", 80, Effect::Memory, "=rrr", TEST_WAIT(".parity")},
    {"mbarrier_pending_count", 80, Effect::None, "=rl", "mbarrier.pending_count.b64 $0, $1;"},
    {"mbarrier_track_copies", 80, Effect::Memory, "r", "cp.async.mbarrier.arrive.shared.b64 [$0];"},
    {"mbarrier_arrive_after_copies", 80, Effect::Memory, "r",
     "cp.async.mbarrier.arrive.noinc.shared.b64 [$0];"},

    {"memory_commit_copies", 80, Effect::Memory, "", "cp.async.commit_group;"},
    {"matrix_transpose", 75, Effect::MeetsOthers, "=rr",
     "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;"},

    // The assembler makes a faster instruction of a pair's conversion than of one number's.
    {"bfloat_from_float", 80, Effect::None, "=hf",
     "{.reg .b32 p; cvt.rn.bf16x2.f32 p, 0f00000000, $1; cvt.u16.u32 $0, p;}"},
    {"integer_pair_add", 90, Effect::None, "=rrr", "add.u16x2 $0, $1, $2;"},
    {"integer_pair_max", 90, Effect::None, "=rrr", "max.s16x2 $0, $1, $2;"},
    {"integer_pair_min", 90, Effect::None, "=rrr", "min.s16x2 $0, $1, $2;"},
    {"integer_pair_umax", 90, Effect::None, "=rrr", "max.u16x2 $0, $1, $2;"},
    {"integer_pair_umin", 90, Effect::None, "=rrr", "min.u16x2 $0, $1, $2;"},
    BFLOAT_ARITHMETIC("", "bf16", "h", "b16", "0x3f80", "0x8000"),
    BFLOAT_ARITHMETIC("2", "bf16x2", "r", "b32", "0x3f803f80", "0x80008000"),
};
#undef BFLOAT_ARITHMETIC
#undef TEST_WAIT

/// Stands at one call of an import.
class Rewriter : IRBuilder<> {
 public:
  explicit Rewriter(CallInst& call)
      : IRBuilder(&call), call_(call), architecture_(architectureOf(*call.getFunction())) {}

  void run(StringRef name) {
    const auto* fixed =
        find_if(kInstructions, [&](const FixedText& row) { return row.import == name; });
    if (fixed != std::end(kInstructions)) {
      if (architecture_ < fixed->since) return;
      if (fixed->text.empty()) return replaceAndErase(call_, nullptr);
      replace(fixed->text, fixed->constraints, fixed->effect);
    } else if (name.starts_with("matrix_mma_")) {
      multiply({constantAt(1)});
    } else if (name == "matrix_load" && architecture_ >= 75) {
      loadMatrices();
    } else if (name == "memory_prefetch") {
      replace(constantAt(1) == 1 ? "prefetch.L1 [$0];" : "prefetch.L2 [$0];", "l", Effect::Memory);
    } else if (name == "memory_copy_async" && architecture_ >= 80) {
      startCopy();
    } else if (name == "memory_wait_for_copies" && architecture_ >= 80) {
      replace("cp.async.wait_group " + utostr(constantAt(0)) + ";", "", Effect::Memory);
    } else if (name.starts_with("fp8_") && architecture_ >= 89) {
      convertFp8(name == "fp8_from_floats");
    }
  }

 private:
  /// Zero for a variable, which only a count of copies to leave pending can be.
  uint32_t constantAt(unsigned index) const {
    const auto* constant = dyn_cast<ConstantInt>(call_.getArgOperand(index));
    return constant != nullptr ? constant->getZExtValue() : 0;
  }

  CallInst* assemble(const Twine& text, StringRef outputs, Type* result, StringRef inputs,
                     SmallVector<Value*> operands, Effect effect) {
    SmallVector<std::string> constraints;
    for (const char letter : outputs) constraints.push_back({'=', letter});
    SmallVector<Type*> types;
    operands.truncate(inputs.size());
    for (auto [letter, operand] : zip(inputs, operands)) {
      if (letter == 'r') operand = CreateTrunc(operand, getInt32Ty());
      constraints.emplace_back(1, letter);
      types.push_back(operand->getType());
    }
    if (effect != Effect::None) constraints.emplace_back("~{memory}");
    CallInst* instruction =
        CreateCall(InlineAsm::get(FunctionType::get(result, types, false), text.str(),
                                  join(constraints, ","), effect != Effect::None),
                   operands);
    instruction->setDoesNotThrow();
    instruction->addFnAttr(Attribute::WillReturn);
    if (effect == Effect::None) instruction->setDoesNotAccessMemory();
    if (effect == Effect::MeetsOthers) instruction->setConvergent();
    return instruction;
  }

  /// The instruction takes the call's first arguments.
  void replace(const Twine& text, StringRef constraints, Effect effect) {
    const size_t outputs = constraints.consume_front("=") ? 1 : 0;
    replaceAndErase(call_, assemble(text, constraints.take_front(outputs), call_.getType(),
                                    constraints.drop_front(outputs),
                                    SmallVector<Value*>(call_.args()), effect));
  }

  /// "{$2, $3}", with `next` counted on.
  static std::string vectorOf(unsigned count, unsigned& next) {
    SmallVector<std::string> names;
    while (names.size() < count) names.push_back("$" + utostr(next++));
    return "{" + join(names, ", ") + "}";
  }

  Value* resultAt(Type* type, unsigned index) {
    return CreateConstGEP1_32(type, CreateIntToPtr(call_.getArgOperand(0), getPtrTy()), index);
  }

  /// For an instruction of the whole warp, whose results go to the call's first argument.
  CallInst* assembleInto(Type* type, char letter, unsigned count, const Twine& text,
                         StringRef inputs, SmallVector<Value*> operands) {
    Type* all = count == 1 ? type : StructType::get(getContext(), SmallVector<Type*>(count, type));
    CallInst* results = assemble(text, std::string(count, letter), all, inputs, std::move(operands),
                                 Effect::MeetsOthers);
    for (unsigned i = 0; i < count; ++i)
      CreateStore(count == 1 ? results : CreateExtractValue(results, i), resultAt(type, i));
    replaceAndErase(call_, nullptr);
    return results;
  }

  void multiply(MatrixForm form) {
    // The other forms of fp8 came with PTX 8.7, which LLVM cannot declare.
    const bool isTooNew = form.isFp8() && (form.has(kHalfSums) || !form.has(kTwoSlices));
    if (!form.exists() || architecture_ < form.since() || isTooNew) return;
    const bool isDouble = form.first() == kF64;
    const unsigned step = isDouble ? 2 : 1;
    const auto kindOf = [&](bool holdsHalves) -> std::pair<Type*, char> {
      if (isDouble) return {getDoubleTy(), 'd'};
      if (holdsHalves || form.isInteger()) return {getInt32Ty(), 'r'};
      return {getFloatTy(), 'f'};
    };
    SmallVector<Value*> operands;
    for (const auto& [first, words] :
         {std::pair(2U, form.firstWords()), {6U, form.secondWords()}}) {
      for (unsigned i = first; i < first + words; i += step)
        operands.push_back(isDouble ? doubleAt(i) : call_.getArgOperand(i));
    }
    std::string inputs(operands.size(), isDouble ? 'd' : 'r');
    const auto [addend, addendLetter] = kindOf(form.has(kHalfAddends));
    for (unsigned i = 0; i < form.addendWords() / step; ++i) {
      operands.push_back(CreateLoad(addend, resultAt(addend, i)));
      inputs += addendLetter;
    }
    SmallVector<std::string> vectors;
    unsigned next = 0;
    for (const unsigned words :
         {form.sumWords(), form.firstWords(), form.secondWords(), form.addendWords()}) {
      vectors.push_back(vectorOf(words / step, next));
    }
    const auto [sum, sumLetter] = kindOf(form.has(kHalfSums));
    assembleInto(sum, sumLetter, form.sumWords() / step,
                 form.instruction() + " " + join(vectors, ", ") + ";", inputs, operands)
        ->setOnlyAccessesInaccessibleMemory();
  }

  Value* doubleAt(unsigned index) {
    Value* low = CreateZExt(call_.getArgOperand(index), getInt64Ty());
    Value* high = CreateShl(CreateZExt(call_.getArgOperand(index + 1), getInt64Ty()), 32);
    return CreateBitCast(CreateOr(low, high), getDoubleTy());
  }

  void loadMatrices() {
    const unsigned count = constantAt(2);
    unsigned next = 0;
    const std::string words = vectorOf(count, next);
    assembleInto(getInt32Ty(), 'r', count,
                 "ldmatrix.sync.aligned.m8n8.x" + Twine(count) +
                     (constantAt(3) != 0 ? ".trans" : "") + ".shared.b16 " + words + ", [$" +
                     Twine(next) + "];",
                 "r", {call_.getArgOperand(1)});
  }

  void startCopy() {
    const uint32_t bytes = constantAt(2);
    const uint32_t hint = constantAt(4);
    const bool skipsFirstLevel = bytes == 16 && kCacheOperator.spell(hint) == ".cg";
    const bool isWhole = constantAt(3) == bytes;
    replace(Twine("cp.async") + (skipsFirstLevel ? ".cg" : ".ca") + ".shared.global" +
                kPrefetchSize.spell(hint) + " [$0], [$1], " + Twine(bytes) +
                (isWhole ? ";" : ", $3;"),
            isWhole ? "rl" : "rlrr", Effect::Memory);
  }

  void convertFp8(bool narrows) {
    const StringRef format = constantAt(narrows ? 2 : 1) != 0 ? "e5m2x2" : "e4m3x2";
    if (narrows) {
      replace("{.reg .b16 p; cvt.rn.satfinite." + format + ".f32 p, $2, $1; cvt.u32.u16 $0, p;}",
              "=rff", Effect::None);
    } else {
      replace("{.reg .b16 p; cvt.u16.u32 p, $1; cvt.rn.f16x2." + format + " $0, p;}", "=rr",
              Effect::None);
    }
  }

  CallInst& call_;
  const unsigned architecture_;
};

/// Exact ones are imports, so a float division or square root that is still here may be off.
void approximate(Instruction& operation) {
  const bool divides = operation.getOpcode() == Instruction::FDiv;
  if (!operation.getType()->isFloatTy() || !(divides || calleeName(operation) == "llvm.sqrt.f32"))
    return;
  const bool flushes =
      operation.getFunction()->getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
  // As under nvcc, whose --use_fast_math flushes.
  const std::string text = divides ? (flushes ? "div.approx.ftz" : "div.full")
                                   : (flushes ? "sqrt.approx.ftz" : "sqrt.approx");
  SmallVector<Value*> operands{operation.getOperand(0)};
  if (divides) operands.push_back(operation.getOperand(1));
  Type* type = operation.getType();
  CallInst* call =
      IRBuilder<>(&operation)
          .CreateCall(InlineAsm::get(
                          FunctionType::get(type, SmallVector<Type*>(operands.size(), type), false),
                          text + (divides ? ".f32 $0, $1, $2;" : ".f32 $0, $1;"),
                          divides ? "=f,f,f" : "=f,f", false),
                      operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  replaceAndErase(operation, call);
}

}  // namespace

void useNativeInstructions(Module& module) {
  for (Instruction* operation : collect(module)) approximate(*operation);
  for (CallInst* call : collect<CallInst>(module)) {
    if (StringRef name = calleeName(*call); name.consume_front("__hipspire_"))
      Rewriter(*call).run(name);
  }
}

}  // namespace hipspire::passes
