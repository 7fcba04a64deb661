// Atomic imports are relaxed; the compiler puts fences around those that order memory. They take
// the address as an integer, with its space and the scope as constants that fold away after
// inlining.
#pragma once

#include "bitcode/imports.h"

// Returns OPERATION(pointer, scope, ...) with both as the import's arguments say.
#define RETURN_IN_SPACE(Type, OPERATION, ...)                                                    \
  if (space == kSharedSpace) {                                                                   \
    return OPERATION((volatile local Type*)address, memory_scope_work_group, __VA_ARGS__);       \
  }                                                                                              \
  if (space == kGlobalSpace && scope != kSystemScope) {                                          \
    return OPERATION((volatile global Type*)address, memory_scope_device, __VA_ARGS__);          \
  }                                                                                              \
  if (scope != kSystemScope) {                                                                   \
    return OPERATION((volatile generic Type*)address, memory_scope_device, __VA_ARGS__);         \
  }                                                                                              \
  if (space == kGlobalSpace) {                                                                   \
    return OPERATION((volatile global Type*)address, memory_scope_all_svm_devices, __VA_ARGS__); \
  }                                                                                              \
  return OPERATION((volatile generic Type*)address, memory_scope_all_svm_devices, __VA_ARGS__);

#define CALL(pointer, scope, function, ...) \
  function(pointer, ##__VA_ARGS__, memory_order_relaxed, scope)
#define SWAP(pointer, scope, expected, value)                                               \
  (atomic_compare_exchange_strong_explicit(pointer, &expected, value, memory_order_relaxed, \
                                           memory_order_relaxed, scope),                    \
   expected)

#define UPDATE(name, T, Atomic, function)                                         \
  EXPORT T __hipspire_atomic_##name(u64 address, T value, u32 space, u32 scope) { \
    RETURN_IN_SPACE(Atomic, CALL, function, value)                                \
  }

#define SWAP_FUNCTION(U, Atomic)                                                                \
  EXPORT U __hipspire_atomic_swap_##U(u64 address, U expected, U value, u32 space, u32 scope) { \
    RETURN_IN_SPACE(Atomic, SWAP, expected, value)                                              \
  }

#define LOAD_FUNCTION(U, Atomic)                                           \
  EXPORT U __hipspire_atomic_load_##U(u64 address, u32 space, u32 scope) { \
    RETURN_IN_SPACE(Atomic, CALL, atomic_load_explicit)                    \
  }

#define STORE_FUNCTION(U, Atomic)                                                       \
  EXPORT void __hipspire_atomic_store_##U(u64 address, U value, u32 space, u32 scope) { \
    RETURN_IN_SPACE(Atomic, CALL, atomic_store_explicit, value)                         \
  }

#define INTEGER_ATOMICS(U, I, AtomicU, AtomicI)              \
  UPDATE(add_##U, U, AtomicU, atomic_fetch_add_explicit)     \
  UPDATE(and_##U, U, AtomicU, atomic_fetch_and_explicit)     \
  UPDATE(or_##U, U, AtomicU, atomic_fetch_or_explicit)       \
  UPDATE(xor_##U, U, AtomicU, atomic_fetch_xor_explicit)     \
  UPDATE(min_##U, U, AtomicU, atomic_fetch_min_explicit)     \
  UPDATE(max_##U, U, AtomicU, atomic_fetch_max_explicit)     \
  UPDATE(min_##I, I, AtomicI, atomic_fetch_min_explicit)     \
  UPDATE(max_##I, I, AtomicI, atomic_fetch_max_explicit)     \
  UPDATE(exchange_##U, U, AtomicU, atomic_exchange_explicit) \
  SWAP_FUNCTION(U, AtomicU)                                  \
  LOAD_FUNCTION(U, AtomicU)                                  \
  STORE_FUNCTION(U, AtomicU)

// An update as a compare-and-swap loop on the bits U; `next` is an expression of `old` and `value`.
#define SWAPPED_UPDATE(name, T, U, next)                                                          \
  U __hipspire_atomic_load_##U(u64, u32, u32);                                                    \
  U __hipspire_atomic_swap_##U(u64, U, U, u32, u32);                                              \
  EXPORT T __hipspire_atomic_##name(u64 address, T value, u32 space, u32 scope) {                 \
    U seen = __hipspire_atomic_load_##U(address, space, scope);                                   \
    for (;;) {                                                                                    \
      const U expected = seen;                                                                    \
      const T old = __builtin_astype(expected, T);                                                \
      seen =                                                                                      \
          __hipspire_atomic_swap_##U(address, expected, __builtin_astype(next, U), space, scope); \
      if (seen == expected) return old;                                                           \
    }                                                                                             \
  }
