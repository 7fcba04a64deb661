// The atomic functions, each also with _block and _system scope. All are relaxed, as CUDA's are.
#ifndef HIPSPIRE_DETAIL_ATOMICS_H
#define HIPSPIRE_DETAIL_ATOMICS_H

#include <hip/detail/qualifiers.h>

/// Tells the compiler the scope of the calling function's atomics: 0 block, 1 device, 2 system.
extern "C" __device__ void __hipspire_scope_of_atomics(int scope);

// Templates, so that only the forms that a program uses are compiled.
namespace __hipspire {

#define HIPSPIRE_UPDATE(name, expression)       \
  template <int scope, typename T>              \
  HIPSPIRE_DEVICE T name(T* address, T value) { \
    __hipspire_scope_of_atomics(scope);         \
    return expression;                          \
  }
HIPSPIRE_UPDATE(atomicAdd, __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicSub, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicMin, __atomic_fetch_min(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicMax, __atomic_fetch_max(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicOr, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
HIPSPIRE_UPDATE(atomicExch, (__atomic_exchange(address, &value, &value, __ATOMIC_RELAXED), value))
HIPSPIRE_UPDATE(atomicInc, __nvvm_atom_inc_gen_ui(address, value))
HIPSPIRE_UPDATE(atomicDec, __nvvm_atom_dec_gen_ui(address, value))
#undef HIPSPIRE_UPDATE

template <int scope, typename T>
HIPSPIRE_DEVICE T atomicCAS(T* address, T expected, T value) {
  __hipspire_scope_of_atomics(scope);
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

}  // namespace __hipspire

// The type is a template's default so that the second argument converts, and so that a program's
// own atomicAdd for double, which older CUDA code brings along, wins without a clash.
#define HIPSPIRE_SCOPED_UPDATE(name, suffix, scope, T)  \
  template <int __scope = scope>                        \
  HIPSPIRE_DEVICE T name##suffix(T* address, T value) { \
    return __hipspire::name<__scope>(address, value);   \
  }
#define HIPSPIRE_SCOPED_SWAP(name, suffix, scope, T)                \
  template <int __scope = scope>                                    \
  HIPSPIRE_DEVICE T name##suffix(T* address, T expected, T value) { \
    return __hipspire::name<__scope>(address, expected, value);     \
  }
#define HIPSPIRE_SCOPES(FORM, name, T) \
  FORM(name, _block, 0, T) FORM(name, , 1, T) FORM(name, _system, 2, T)
#define HIPSPIRE_INTEGERS(FORM, name)        \
  HIPSPIRE_SCOPES(FORM, name, int)           \
  HIPSPIRE_SCOPES(FORM, name, unsigned)      \
  HIPSPIRE_SCOPES(FORM, name, long)          \
  HIPSPIRE_SCOPES(FORM, name, unsigned long) \
  HIPSPIRE_SCOPES(FORM, name, long long)     \
  HIPSPIRE_SCOPES(FORM, name, unsigned long long)
#define HIPSPIRE_NUMBERS(FORM, name) \
  HIPSPIRE_INTEGERS(FORM, name)      \
  HIPSPIRE_SCOPES(FORM, name, float) HIPSPIRE_SCOPES(FORM, name, double)

// clang-format off
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_UPDATE, atomicAdd)
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_UPDATE, atomicSub)
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_UPDATE, atomicMin)
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_UPDATE, atomicMax)
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_UPDATE, atomicExch)
HIPSPIRE_INTEGERS(HIPSPIRE_SCOPED_UPDATE, atomicAnd)
HIPSPIRE_INTEGERS(HIPSPIRE_SCOPED_UPDATE, atomicOr)
HIPSPIRE_INTEGERS(HIPSPIRE_SCOPED_UPDATE, atomicXor)
HIPSPIRE_SCOPES(HIPSPIRE_SCOPED_UPDATE, atomicInc, unsigned)
HIPSPIRE_SCOPES(HIPSPIRE_SCOPED_UPDATE, atomicDec, unsigned)
HIPSPIRE_NUMBERS(HIPSPIRE_SCOPED_SWAP, atomicCAS)
HIPSPIRE_SCOPES(HIPSPIRE_SCOPED_SWAP, atomicCAS, unsigned short)
HIPSPIRE_SCOPES(HIPSPIRE_SCOPED_SWAP, atomicCAS, unsigned char)

// AMD's GPUs trade safety for speed in these. Here they are all the same.
#define HIPSPIRE_ALIAS(alias, name, T) \
  template <int __scope = 1> \
  HIPSPIRE_DEVICE T alias(T* address, T value) { return __hipspire::name<__scope>(address, value); }
#define HIPSPIRE_ALIASES(Name) \
  HIPSPIRE_ALIAS(safeAtomic##Name, atomic##Name, float) \
  HIPSPIRE_ALIAS(safeAtomic##Name, atomic##Name, double) \
  HIPSPIRE_ALIAS(unsafeAtomic##Name, atomic##Name, float) \
  HIPSPIRE_ALIAS(unsafeAtomic##Name, atomic##Name, double)
HIPSPIRE_ALIASES(Add)
HIPSPIRE_ALIASES(Min)
HIPSPIRE_ALIASES(Max)
HIPSPIRE_ALIAS(atomicAddNoRet, atomicAdd, float)
// clang-format on

#undef HIPSPIRE_ALIASES
#undef HIPSPIRE_ALIAS
#undef HIPSPIRE_NUMBERS
#undef HIPSPIRE_INTEGERS
#undef HIPSPIRE_SCOPES
#undef HIPSPIRE_SCOPED_SWAP
#undef HIPSPIRE_SCOPED_UPDATE

#endif
