// The optimiser understands the plain forms, which have device scope; system scope needs PTX.
#include "bitcode/atomic/int128.h"
#include "bitcode/imports.h"

#define RETURN_IN_SPACE(T, OPERATION, ...)                                           \
  if (space == kSharedSpace) return OPERATION((IN_SPACE(3) T*)address, __VA_ARGS__); \
  if (space == kGlobalSpace) return OPERATION((IN_SPACE(1) T*)address, __VA_ARGS__); \
  return OPERATION((T*)address, __VA_ARGS__);

#define IS_SYSTEM_WIDE (scope == kSystemScope && space != kSharedSpace)
#define IS_DEVICE_WIDE (scope == kDeviceScope && space != kSharedSpace)
#define CALL(pointer, builtin) builtin(pointer, value, __ATOMIC_RELAXED)
#define CALL_GENERIC(pointer, builtin) builtin((u32*)pointer, value)
#define SWAP(pointer, ...) __sync_val_compare_and_swap(pointer, expected, value)
#define LOAD(pointer, ...) *pointer
#define STORE(pointer, ...) (void)(*pointer = value)

#define UPDATE(name, T, OPERATION, builtin, instruction, constraint)              \
  EXPORT T __hipspire_atomic_##name(u64 address, T value, u32 space, u32 scope) { \
    if (IS_SYSTEM_WIDE) {                                                         \
      T old;                                                                      \
      __asm__ volatile("atom.sys." instruction " %0, [%1], %2;"                   \
                       : "=" constraint(old)                                      \
                       : "l"(address), constraint(value)                          \
                       : "memory");                                               \
      return old;                                                                 \
    }                                                                             \
    RETURN_IN_SPACE(T, OPERATION, builtin)                                        \
  }

#define INTEGER_ATOMICS(bits, constraint)                                                         \
  UPDATE(add_u##bits, u##bits, CALL, __atomic_fetch_add, "add.u" #bits, constraint)               \
  UPDATE(and_u##bits, u##bits, CALL, __atomic_fetch_and, "and.b" #bits, constraint)               \
  UPDATE(or_u##bits, u##bits, CALL, __atomic_fetch_or, "or.b" #bits, constraint)                  \
  UPDATE(xor_u##bits, u##bits, CALL, __atomic_fetch_xor, "xor.b" #bits, constraint)               \
  UPDATE(min_u##bits, u##bits, CALL, __atomic_fetch_min, "min.u" #bits, constraint)               \
  UPDATE(max_u##bits, u##bits, CALL, __atomic_fetch_max, "max.u" #bits, constraint)               \
  UPDATE(min_i##bits, i##bits, CALL, __atomic_fetch_min, "min.s" #bits, constraint)               \
  UPDATE(max_i##bits, i##bits, CALL, __atomic_fetch_max, "max.s" #bits, constraint)               \
  UPDATE(exchange_u##bits, u##bits, CALL, __atomic_exchange_n, "exch.b" #bits, constraint)        \
  EXPORT u##bits __hipspire_atomic_swap_u##bits(u64 address, u##bits expected, u##bits value,     \
                                                u32 space, u32 scope) {                           \
    if (IS_SYSTEM_WIDE) {                                                                         \
      u##bits old;                                                                                \
      __asm__ volatile("atom.sys.cas.b" #bits " %0, [%1], %2, %3;"                                \
                       : "=" constraint(old)                                                      \
                       : "l"(address), constraint(expected), constraint(value)                    \
                       : "memory");                                                               \
      return old;                                                                                 \
    }                                                                                             \
    RETURN_IN_SPACE(u##bits, SWAP, )                                                              \
  }                                                                                               \
  /* In PTX a volatile access is a relaxed atomic one of system scope. */                         \
  EXPORT u##bits __hipspire_atomic_load_u##bits(u64 address, u32 space, u32 scope) {              \
    if (IS_DEVICE_WIDE) {                                                                         \
      u##bits value;                                                                              \
      __asm__ volatile("ld.relaxed.gpu.b" #bits " %0, [%1];"                                      \
                       : "=" constraint(value)                                                    \
                       : "l"(address)                                                             \
                       : "memory");                                                               \
      return value;                                                                               \
    }                                                                                             \
    RETURN_IN_SPACE(volatile u##bits, LOAD, )                                                     \
  }                                                                                               \
  EXPORT void __hipspire_atomic_store_u##bits(u64 address, u##bits value, u32 space, u32 scope) { \
    if (IS_DEVICE_WIDE) {                                                                         \
      __asm__ volatile("st.relaxed.gpu.b" #bits " [%0], %1;"                                      \
                       :                                                                          \
                       : "l"(address), constraint(value)                                          \
                       : "memory");                                                               \
      return;                                                                                     \
    }                                                                                             \
    RETURN_IN_SPACE(volatile u##bits, STORE, )                                                    \
  }

INTEGER_ATOMICS(32, "r")
INTEGER_ATOMICS(64, "l")
UPDATE(add_f32, float, CALL, __atomic_fetch_add, "add.f32", "f")
UPDATE(add_f64, double, CALL, __atomic_fetch_add, "add.f64", "d")
UPDATE(increment_u32, u32, CALL_GENERIC, __nvvm_atom_inc_gen_ui, "inc.u32", "r")
UPDATE(decrement_u32, u32, CALL_GENERIC, __nvvm_atom_dec_gen_ui, "dec.u32", "r")
