// The functions that portable code calls and leaves to the device library. Their names are stored
// in users' binaries.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace hipspire::passes {

constexpr llvm::StringLiteral kBarrier = "__hipspire_thread_barrier";
constexpr llvm::StringLiteral kBarrierCount = "__hipspire_thread_barrier_count";
constexpr llvm::StringLiteral kFence = "__hipspire_thread_fence";
constexpr llvm::StringLiteral kActiveMask = "__hipspire_warp_active_mask";
constexpr llvm::StringLiteral kWarpSync = "__hipspire_warp_sync";
/// The lanes of a warp that get here together go on together.
constexpr llvm::StringLiteral kLockstep = "__hipspire_thread_lockstep";
/// The thread may be waiting for another one.
constexpr llvm::StringLiteral kYield = "__hipspire_thread_yield";
constexpr llvm::StringLiteral kKeepLoopRolled = "__hipspire_thread_keep_loop_rolled";
constexpr llvm::StringLiteral kSleep = "__hipspire_clock_sleep";
/// Not zero if the device may run a block's threads as a loop.
constexpr llvm::StringLiteral kRunsAsLoop = "__hipspire_thread_runs_as_loop";
/// (stack's address, its size) gives that size. hipspire-lower can enlarge the stack.
constexpr llvm::StringLiteral kStackBytes = "__hipspire_thread_stack_bytes";

// These stand in for something that a pass provides, and never reach SPIR-V.
constexpr llvm::StringLiteral kExitThread = "__hipspire_exit_thread";
constexpr llvm::StringLiteral kDeviceState = "__hipspire_device_state";
constexpr llvm::StringLiteral kGridState = "__hipspire_grid_state";
constexpr llvm::StringLiteral kSpaceOf = "__hipspire_space_of";

/// Whether the device library has a group of this name's prefix.
bool isImport(llvm::StringRef name);
bool isIndexImport(llvm::StringRef name);
/// For one of PTX's `tid ntid ctaid nctaid`, the import's name but for its axis. Otherwise empty.
llvm::StringRef indexImportOf(llvm::StringRef specialRegister);
bool isThreadIdImport(llvm::StringRef name);
bool isWarpImport(llvm::StringRef name);

/// Whether the thread may wait here for others.
bool isSynchronisation(const llvm::Instruction& instruction);

/// Tells the optimiser what a declared import does and does not do.
void setImportAttributes(llvm::Function& function);

}  // namespace hipspire::passes
