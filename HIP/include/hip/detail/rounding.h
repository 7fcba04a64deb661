#ifndef HIPSPIRE_DETAIL_ROUNDING_H
#define HIPSPIRE_DETAIL_ROUNDING_H

// The `mode` of the rounding imports. Compiled programs hold these numbers.
enum {
  __hipspire_rn = 0,  // to nearest, ties to even
  __hipspire_rz = 1,  // toward zero
  __hipspire_ru = 2,  // up
  __hipspire_rd = 3,  // down
};

// Calls a macro with each mode's suffix as its first argument.
#define HIPSPIRE_DIRECTED_MODES(macro, ...) \
  macro(rz, __VA_ARGS__) macro(ru, __VA_ARGS__) macro(rd, __VA_ARGS__)
#define HIPSPIRE_ALL_MODES(macro, ...) \
  macro(rn, __VA_ARGS__) HIPSPIRE_DIRECTED_MODES(macro, __VA_ARGS__)

#endif
