// Runs each case of inline PTX on seeded operands, and compares a digest of its results with the
// one that nvcc's build of this file gave on an NVIDIA GPU.
//
//   --record      prints the digests, as recorded_digests.inc holds them
//   --show TEXT   prints the operands and results of the cases that contain the text
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "operands.h"

namespace hipspire::test {
namespace {

constexpr int kThreads = 64;
constexpr int kSamples = 8 * kThreads;

struct alignas(16) Sample {
  uint64_t operands[4];
  uint64_t scratch[2];
  uint64_t result;
};

template <typename To, typename From>
__device__ To lowBytes(From from) {
  To to = 0;
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

// For each kind, the C++ type and the constraint.
#define IN_B16(use) use(uint16_t, "h")
#define IN_B32(use) use(uint32_t, "r")
#define IN_B64(use) use(uint64_t, "l")
#define IN_F32(use) use(float, "f")
#define IN_F64(use) use(double, "d")
#define IN_Count IN_B32
#define IN_Divisor16 IN_B16
#define IN_Divisor64 IN_B64
#define IN_F16 IN_B16
#define IN_F16x2 IN_B32
#define IN_Bf16 IN_B16
#define IN_Bf16x2 IN_B32
#define TYPE(type, constraint) type
#define CONSTRAINT(type, constraint) constraint
#define INPUT(Kind, index) IN_##Kind(CONSTRAINT)(lowBytes<IN_##Kind(TYPE)>(operands[index]))

#define CASE(Result, First, Second, Third, text)                                                 \
  case __COUNTER__ - kFirst: {                                                                   \
    IN_##Result(TYPE) result;                                                                    \
    asm volatile(text                                                                            \
                 : "=" IN_##Result(CONSTRAINT)(result)                                           \
                 : INPUT(First, 0), INPUT(Second, 1), INPUT(Third, 2), INPUT(Count, 3) ADDRESSES \
                 : "memory");                                                                    \
    sample.result = lowBytes<uint64_t>(result);                                                  \
  } break;

__global__ void runArithmetic(int which, Sample* samples) {
  Sample& sample = samples[blockIdx.x * kThreads + threadIdx.y * 32 + threadIdx.x];
  const uint64_t operands[] = {sample.operands[0], sample.operands[1], sample.operands[2],
                               sample.operands[3]};
  constexpr int kFirst = __COUNTER__ + 1;
#define ADDRESSES
  switch (which) {
#include "arithmetic_cases.def"
  }
#undef ADDRESSES
}

__global__ void runCooperation(int which, Sample* samples) {
  __shared__ uint4 cells[kThreads];
  const unsigned rank = threadIdx.y * 32 + threadIdx.x;
  Sample& sample = samples[blockIdx.x * kThreads + rank];
  const uint64_t* operands = sample.operands;
  const auto cell = static_cast<unsigned>(__cvta_generic_to_shared(cells + rank));
  constexpr int kFirst = __COUNTER__ + 1;
#define ADDRESSES , "l"(sample.scratch), "r"(cell)
  switch (which) {
#include "cooperation_cases.def"
  }
}

struct Case {
  Kind result;
  Kind operands[4];
  const char* text;
};

#undef CASE
#define CASE(Result, First, Second, Third, text) {Result, {First, Second, Third, Count}, text},
const std::vector<Case> kArithmetic = {
#include "arithmetic_cases.def"
};
const std::vector<Case> kCooperation = {
#include "cooperation_cases.def"
};

/// By the digest of the case's text.
const std::map<uint32_t, uint32_t> kRecorded = {
#include "recorded_digests.inc"
};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("FAILED: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

using Kernel = void (*)(int, Sample*);

std::vector<Sample> run(Kernel kernel, int which, const Case& test, Sample* memory) {
  std::vector<Sample> samples(kSamples);
  for (int i = 0; i < 4 * kSamples; ++i)
    samples[i / 4].operands[i % 4] = operandFor(test.operands[i % 4], 2 * i);
  check(cudaMemcpy(memory, samples.data(), sizeof(Sample) * kSamples, cudaMemcpyHostToDevice));
  kernel<<<kSamples / kThreads, dim3(32, kThreads / 32)>>>(which, memory);
  check(cudaGetLastError());
  check(cudaMemcpy(samples.data(), memory, sizeof(Sample) * kSamples, cudaMemcpyDeviceToHost));
  for (Sample& sample : samples) sample.result = canonical(test.result, sample.result);
  return samples;
}

void show(const Case& test, const std::vector<Sample>& samples) {
  std::printf("%s\n", test.text);
  for (const Sample& sample : samples) {
    for (const uint64_t operand : sample.operands) std::printf(" %lx", operand);
    std::printf(" -> %lx\n", sample.result);
  }
}

std::pair<uint32_t, uint32_t> digests(const Case& test, const std::vector<Sample>& samples) {
  uint64_t text = 0, results = 0;
  for (const char* letter = test.text; *letter != 0; ++letter) text = mix(text ^ *letter);
  for (const Sample& sample : samples) results = mix(results ^ sample.result);
  return {static_cast<uint32_t>(text), static_cast<uint32_t>(results)};
}

}  // namespace
}  // namespace hipspire::test

int main(int argc, char** argv) {
  using namespace hipspire::test;
  const std::string mode = argc > 1 ? argv[1] : "";
  Sample* memory = nullptr;
  check(cudaMalloc(&memory, sizeof(Sample) * kSamples));
  int count = 0, failures = 0;
  for (const auto& [kernel, cases] :
       {std::pair(&runArithmetic, kArithmetic), std::pair(&runCooperation, kCooperation)}) {
    for (const Case& test : cases) {
      const auto samples = run(kernel, static_cast<int>(&test - cases.data()), test, memory);
      const auto [key, digest] = digests(test, samples);
      const auto recorded = kRecorded.find(key);
      ++count;
      if (mode == "--record") {
        std::printf("{0x%08x, 0x%08x},%c", key, digest, count % 4 == 0 ? '\n' : ' ');
      } else if (mode == "--show" && argc > 2) {
        if (std::strstr(test.text, argv[2]) != nullptr) show(test, samples);
      } else if (recorded == kRecorded.end() || recorded->second != digest) {
        std::printf("%s: %s\n", recorded == kRecorded.end() ? "NOT RECORDED" : "WRONG", test.text);
        ++failures;
      }
    }
  }
  if (mode.empty()) std::printf("%d of %d cases give NVIDIA's results\n", count - failures, count);
  check(cudaFree(memory));
  return failures == 0 ? 0 : 1;
}
