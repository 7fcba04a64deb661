// What the CPU's part of the device library is written in. llvm_passes/vectorise gives these their
// meaning, for one thread or for a vector of them.
#pragma once

#include "abi/cpu_kernel.h"
#include "bitcode/imports.h"

#define FIXED __attribute__((const))

FIXED struct CpuWarp* __cpu_warp(void);
/// The thread's number within its block.
FIXED u32 __cpu_rank(void);

/// Waits for other threads, as `kind` says, and offers them a value. The result stands for the
/// offers of all lanes that met.
__attribute__((nomerge)) u32 __cpu_meet(u32 kind, u32 mask, u32 offer);
__attribute__((pure)) u32 __cpu_offer_of(u32 offers, u32 lane);
/// The lanes whose offer is not zero.
__attribute__((pure)) u32 __cpu_votes(u32 offers);
/// The lanes that met last, and what a counting barrier counted.
__attribute__((pure)) u32 __cpu_group(void);
__attribute__((pure)) u32 __cpu_count(void);

/// The upper half of 128 bits.
FIXED u64 __cpu_high_product(u64 left, u64 right);

/// The vectoriser calls such a function once for each active lane.
#define EACH_LANE __attribute__((noinline, cold))
