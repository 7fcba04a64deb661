// The steps from a portable kernel to code for the CPU, in their order. src/compiler/cpu runs
// LLVM's own passes between them. docs/internals/vectoriser.md follows a kernel through all.
#pragma once

#include <string>

#include "abi/cpu_kernel.h"
#include "abi/module_record.h"
#include "llvm_passes/vectorise/machine.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace hipspire::vectorise {

/// Shifts clamp, and conversions to integers saturate.
void followNvidiaArithmetic(llvm::Module& module);
/// If so, a result's last bits depend on whether it is computed in a vector.
bool estimatesInverseRoots(llvm::Module& module, const Machine& machine);

/// Gives the library's two conversions between half and float the processor's instructions.
void convertHalvesInHardware(llvm::Module& module);

/// Has the warps of a block take turns in a grid-stride loop, so that they read memory in order.
void stepGridStrideLoops(llvm::Function& kernel);

/// How many blocks should take turns as if they were one, to read longer runs of memory.
uint32_t chooseGang(llvm::Function& kernel, const LaunchFacts& facts);

/// Inlines what must or should be. A call that is left has a vector form, or is made for each lane.
void inlineCalls(llvm::Function& kernel);

/// Makes the kernel `void thread(CpuWarp*, i32 rank)`, which finds its arguments, its indices and
/// shared memory from those two. The functions that it calls get them too.
llvm::Function* makeThreadFunction(llvm::Function& kernel, const abi::KernelRecord& record,
                                   const LaunchFacts& facts, CpuDescription& description);

/// Lays local arrays out so that the lanes' elements of one index are one vector.
void interleaveLocals(llvm::Function& function, unsigned lanes);

/// Writes shifts that sign-extend a word as that extension, which has a shape.
void narrowIndices(llvm::Function& function);

/// Copies the code after an index's divisions, for the vectors that lie within one row.
void guessRows(llvm::Function& thread, unsigned lanes);

/// Makes a warp's lanes meet between accesses to shared memory that may depend on each other, for
/// code in which they do not run as one vector.
void markLockStep(llvm::Function& thread, bool ordersStores);

/// Numbers the meets in the order in which they run.
void numberMeets(llvm::Function& thread);

/// Why the kernel cannot be vectorised; empty if it can.
std::string obstacleToVectors(llvm::Function& thread, const LaunchFacts& facts);

/// Chooses the number of lanes, and lays the local arrays out for it.
void prepareForVectors(llvm::Function& thread, const Machine& machine, const LaunchFacts& facts,
                       CpuDescription& description);

/// Both define `hipspire_entry`, and complete the description.
void makeVectorEntry(llvm::Function& thread, const Machine& machine, const LaunchFacts& facts,
                     CpuDescription& description);
void makeScalarEntry(llvm::Function& thread, const LaunchFacts& facts, CpuDescription& description);

/// For an entry under kCpuLoop that runs one warp, and waits for the others.
void loopOverWarps(llvm::Function& entry, const LaunchFacts& facts);

/// `fmin` and `fmax` take -0 to be below +0, and `rsqrt` uses the processor's estimate.
void selectFloatInstructions(llvm::Module& module, const Machine& machine);

/// Turns loads of what a basic block has just put into shared memory into shuffles.
void forwardSharedStores(llvm::Function& entry);

/// Chooses the instructions for the warps' shuffles.
void lowerPermutes(llvm::Module& module, const Machine& machine);

/// Writes out the addresses of gathers and scatters, once no pass can move them.
void lowerElements(llvm::Module& module);

/// Division never traps, and that of vectors is done in floating point.
void lowerDivision(llvm::Module& module);

/// Makes atomics in shared memory and high products plain, and names SLEEF's scalar functions.
void finishForMachine(llvm::Module& module, const Machine& machine);

}  // namespace hipspire::vectorise
