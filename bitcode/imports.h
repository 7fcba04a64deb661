// What the sources of the device library's variants share, in C and in OpenCL C.
#pragma once

typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

#define EXPORT __attribute__((always_inline))
#define HELPER static inline __attribute__((always_inline, unused))
#define IN_SPACE(number) __attribute__((address_space(number)))

// Compiled programs hold these numbers.
enum { kGenericSpace = 0, kGlobalSpace = 1, kSharedSpace = 3 };
enum { kBlockScope = 0, kDeviceScope = 1, kSystemScope = 2 };

u32 __hipspire_thread_id_x(void);
void __hipspire_thread_barrier(void);
