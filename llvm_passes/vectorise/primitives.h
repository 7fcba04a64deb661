// The calls in which a thread's code reaches the vectoriser; bitcode/cpu.h says what they mean.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "abi/cpu_kernel.h"
#include "llvm_passes/support/ir.h"
#include "llvm_passes/vectorise/machine.h"

namespace hipspire::vectorise {

constexpr unsigned kWarpLanes = 32;
constexpr uint32_t kLargestBlock = 1024;

constexpr llvm::StringLiteral kWarp = "__cpu_warp";
constexpr llvm::StringLiteral kRank = "__cpu_rank";
constexpr llvm::StringLiteral kMeet = "__cpu_meet";
constexpr llvm::StringLiteral kOfferOf = "__cpu_offer_of";
constexpr llvm::StringLiteral kVotes = "__cpu_votes";
constexpr llvm::StringLiteral kGroup = "__cpu_group";
constexpr llvm::StringLiteral kCount = "__cpu_count";
/// A hint that the block's next warp should have a turn.
constexpr llvm::StringLiteral kStep = "__cpu_step";
/// (vector, lanes) in vector code, until it is known whether the lanes are constants.
constexpr llvm::StringLiteral kPermute = "__cpu_permute";
/// (start, indices of 32 bits, scale) in vector code, and then its type: a gather's addresses.
constexpr llvm::StringLiteral kElements = "__cpu_elements ";
constexpr llvm::StringLiteral kSleefPrefix = "__cpu_sleef_";
constexpr llvm::StringLiteral kHighProduct = "__cpu_high_product";

// Questions about an integer that is strided, or likely to be; see askAbout.
constexpr llvm::StringLiteral kGuessHolds = "__cpu_guess_holds_";
/// The integer itself, for code that runs only if the guess holds. So are the next two.
constexpr llvm::StringLiteral kAsGuessed = "__cpu_as_guessed_";
constexpr llvm::StringLiteral kFirstLane = "__cpu_first_lane_";
constexpr llvm::StringLiteral kLastLane = "__cpu_last_lane_";

// What vector code calls in the library, and all code in the runtime.
constexpr llvm::StringLiteral kNextWarp = "__cpu_next_warp";
constexpr llvm::StringLiteral kRingBarrier = "__cpu_barrier";
constexpr llvm::StringLiteral kCountingBarrier = "__cpu_counting_barrier";
constexpr llvm::StringLiteral kScheduleLanes = "hipspire_cpu_meet";
constexpr llvm::StringLiteral kPoll = "hipspire_cpu_poll";

/// On a local array that holds all lanes' elements, each lane's beside the next one's.
constexpr llvm::StringLiteral kInterleaved = "hipspire.interleaved";
/// On a function that is called once for each active lane.
constexpr llvm::Attribute::AttrKind kEachLane = llvm::Attribute::Cold;

inline bool isMeet(const llvm::Instruction& instruction) {
  return passes::calleeName(instruction) == kMeet;
}

inline bool isStep(const llvm::Instruction& instruction) {
  return passes::calleeName(instruction) == kStep;
}

/// Whether vector code lets the block's other warps run here.
inline bool isSuspension(const llvm::Instruction& instruction) {
  return llvm::is_contained({kNextWarp, kRingBarrier, kCountingBarrier, kPoll},
                            passes::calleeName(instruction));
}

/// A meet's kind and flags, and its number once it has one.
inline uint32_t placeOf(const llvm::Instruction& meet) {
  return llvm::cast<llvm::ConstantInt>(meet.getOperand(0))->getZExtValue();
}
inline uint32_t kindOf(const llvm::Instruction& meet) { return placeOf(meet) & kCpuKindBits; }

/// A thread's functions end with these two parameters.
inline llvm::Argument* warpOf(llvm::Function& function) {
  return function.getArg(function.arg_size() - 2);
}
inline llvm::Argument* rankOf(llvm::Function& function) {
  return function.getArg(function.arg_size() - 1);
}

inline llvm::Value* fieldAt(llvm::IRBuilderBase& builder, llvm::Value* record, size_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), record, offset);
}

/// Calls a function by name, declaring it if need be.
inline llvm::CallInst* call(llvm::IRBuilderBase& builder, const llvm::Twine& name,
                            llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments = {}) {
  llvm::IRBuilder<> plain(builder.GetInsertBlock(), builder.GetInsertPoint());
  return passes::callNamed(plain, name, result, arguments);
}

/// Calls a function whose result follows from its arguments alone.
inline llvm::CallInst* callPure(llvm::IRBuilderBase& builder, const llvm::Twine& name,
                                llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* pure = call(builder, name, result, arguments);
  pure->setDoesNotAccessMemory();
  pure->setDoesNotThrow();
  pure->addFnAttr(llvm::Attribute::WillReturn);
  return pure;
}

/// Each question's name ends with the integer's width.
inline llvm::CallInst* askAbout(llvm::IRBuilderBase& builder, llvm::StringRef question,
                                llvm::Type* answer, llvm::Value* integer) {
  return callPure(builder, question + llvm::Twine(integer->getType()->getIntegerBitWidth()), answer,
                  integer);
}

inline bool isQuestion(const llvm::Instruction& instruction) {
  return llvm::any_of(std::array{kGuessHolds, kAsGuessed, kFirstLane, kLastLane},
                      [&](llvm::StringRef question) {
                        return passes::calleeName(instruction).starts_with(question);
                      });
}

/// Reads a member of the running block, which stays the same for as long as a kernel runs.
llvm::LoadInst* loadFromBlock(llvm::IRBuilderBase& builder, llvm::Value* warp, size_t offset,
                              llvm::Type* type);

bool usesSharedMemory(llvm::Function& function);

/// Those of one call: of a block, or of a gang of them.
llvm::Value* threadsOfBlock(llvm::IRBuilderBase& builder, llvm::Value* warp,
                            const LaunchFacts& facts);

}  // namespace hipspire::vectorise
