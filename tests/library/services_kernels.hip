#include <hip/hip_runtime.h>

#include "library/services_kernels.h"

namespace hipspire::test {
namespace {

#pragma clang diagnostic ignored "-Wformat"
#pragma clang diagnostic ignored "-Wformat-security"

__device__ char deviceText[] = "variable";

/// Apart from the others, since it is large.
__global__ void printConversions() {
#define PRINT(...) printf(__VA_ARGS__);
#include "library/printf_cases.def"
}

__global__ void print(Printing what, const char* text, int* result) {
  __shared__ char shared[3];
  switch (what) {
    case Printing::Conversions:
      break;
    case Printing::Strings: {
      char local[] = "local";
      local[0] = text[0];
      shared[0] = text[1], shared[1] = '!', shared[2] = '\0';
      printf("%s %s %s %s %s|", text, deviceText, local, shared, static_cast<const char*>(nullptr));
      printf(text);
      break;
    }
    case Printing::StrayPercent:
      printf("100%");
      printf(" 50% done %s");
      *result = printf(" %d%\n%y %d %", 1, 2);
      break;
    case Printing::Lines:
      printf("%s %d of %s\n", text, blockIdx.x * blockDim.x + threadIdx.x, text);
  }
}

struct alignas(256) Aligned {
  int value = 7;
};

struct Counted {
  __device__ ~Counted() { ++*destroyed; }
  int* destroyed;
};

__device__ bool newAndDeleteWork(void** escape) {
  int destroyed = 0;
  auto* counted = new Counted[3]{{&destroyed}, {&destroyed}, {&destroyed}};
  auto* aligned = new Aligned;
  escape[0] = counted;
  escape[1] = aligned;
  const bool isAligned =
      reinterpret_cast<size_t>(aligned) % alignof(Aligned) == 0 && aligned->value == 7;
  delete aligned;
  delete[] counted;
  return isAligned && destroyed == 3;
}

__global__ void useHeap(HeapStep step, size_t bytes, void** blocks, int* good) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t size = bytes + id % 61;
  const auto mark = static_cast<unsigned char>(id);
  switch (step) {
    case HeapStep::Allocate:
      blocks[id] = malloc(size);
      if (blocks[id] != nullptr) memset(blocks[id], mark, size);
      good[id] = blocks[id] != nullptr && reinterpret_cast<size_t>(blocks[id]) % 16 == 0;
      break;
    case HeapStep::CheckAndFree:
      good[id] = blocks[id] != nullptr;
      for (size_t i = 0; good[id] && i < size; ++i)
        good[id] = static_cast<unsigned char*>(blocks[id])[i] == mark;
      free(blocks[id]);
      break;
    case HeapStep::NewAndDelete:
      good[id] = newAndDeleteWork(blocks + 2 * id);
  }
}

__global__ void fail(Failing how, unsigned culprit, int* finished) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (how == Failing::Assertion) assert(id != culprit && "the reason");
  if (id == culprit) {
    if (how == Failing::Abort) abort();
    if (how == Failing::Trap) __trap();
  }
  __syncthreads();
  finished[id] = 1;
}

}  // namespace

void launchPrinting(Printing what, unsigned blocks, unsigned threads, const char* text, int* result,
                    hipStream_t stream) {
  if (what == Printing::Conversions) return printConversions<<<blocks, threads, 0, stream>>>();
  print<<<blocks, threads, 0, stream>>>(what, text, result);
}

void launchHeapStep(HeapStep step, unsigned threads, size_t bytes, void** blocks, int* good) {
  useHeap<<<(threads + 63) / 64, min(threads, 64U)>>>(step, bytes, blocks, good);
}

void launchFailing(Failing how, unsigned culprit, int* finished) {
  fail<<<4, 32>>>(how, culprit, finished);
}

}  // namespace hipspire::test
