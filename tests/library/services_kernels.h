// Kernels that print, allocate and fail.
#pragma once

#include <hip/hip_runtime_api.h>

namespace hipspire::test {

enum class Printing { Conversions, Strings, StrayPercent, Lines };
void launchPrinting(Printing what, unsigned blocks, unsigned threads, const char* text, int* result,
                    hipStream_t stream = nullptr);

/// Each thread works on a block of `bytes` or a little more, and tells in `good` how that went.
enum class HeapStep { Allocate, CheckAndFree, NewAndDelete };
void launchHeapStep(HeapStep step, unsigned threads, size_t bytes, void** blocks, int* good);

/// Four blocks of 32 threads, of which the culprit fails.
enum class Failing { Assertion, Abort, Trap };
void launchFailing(Failing how, unsigned culprit, int* finished);

}  // namespace hipspire::test
