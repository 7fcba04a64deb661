// Virtual functions, function pointers and recursion.
#include <numeric>

#include "support/on_device.h"

namespace hipspire::test {
namespace {

std::vector<int> upTo(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

struct Expression {
  __host__ __device__ virtual ~Expression() {}
  __host__ __device__ virtual int value() const = 0;
};

struct Named {
  __host__ __device__ virtual ~Named() {}
  __host__ __device__ virtual char name() const { return '?'; }
};

struct Number : Expression {
  __host__ __device__ explicit Number(int number) : number(number) {}
  __host__ __device__ int value() const override { return number; }
  int number;
};

struct Sum : Named, Expression {
  __host__ __device__ Sum(const Expression* left, const Expression* right)
      : left(left), right(right) {}
  __host__ __device__ int value() const override { return left->value() + right->value(); }
  __host__ __device__ char name() const override { return '+'; }
  const Expression* left;
  const Expression* right;
};

TEST(Calls, VirtualFunctionsAndMemberPointers) {
  expectSameAsHost(upTo(12), [](int input) {
    const Number small(input);
    const Number large(100);
    const Sum inner(&small, &large);
    const Sum outer(&inner, input % 2 == 0 ? static_cast<const Expression*>(&inner) : &small);
    const Expression* all[] = {&small, &inner, &outer};
    const Named unnamed;
    const Named* named[] = {&unnamed, &outer};
    int (Expression::*member)() const = &Expression::value;
    return (all[input % 3]->*member)() * 1000 + named[input / 6]->name();
  });
}

__global__ void construct(Expression** out) {
  out[0] = new Number(4);
  out[1] = new Sum(out[0], out[0]);
}

TEST(Calls, AnObjectMadeByOneKernelWorksInTheNext) {
  const DeviceBuffer<Expression*> objects(2);
  const DeviceBuffer<int> out(1);
  construct<<<1, 1>>>(objects.data());
  invoke<<<1, 1>>>(
      [] __device__(Expression * *made, int* result) {
        *result = made[1]->value();
        delete made[0];
        delete made[1];
      },
      objects.data(), out.data());
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read()[0], 8);
}

using Operation = float (*)(float, float);
__device__ float add(float a, float b) { return a + b; }
__device__ float multiply(float a, float b) { return a * b; }
__device__ Operation operations[] = {add, multiply};

__global__ void apply(Operation operation, float* out) { *out = operation(3, 5); }

TEST(Calls, AFunctionPointerPassesThroughTheHost) {
  Operation onHost[2] = {};
  ASSERT_HIP(hipMemcpyFromSymbol(onHost, HIP_SYMBOL(operations), sizeof onHost));
  const DeviceBuffer<float> out(2);
  for (int i = 0; i < 2; ++i) apply<<<1, 1>>>(onHost[i], out.data() + i);
  ASSERT_HIP(finishLaunches());
  EXPECT_EQ(out.read(), (std::vector<float>{8, 15}));
}

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Pair {
  long first;
  float second;
};

__host__ __device__ Pair descend(int depth, const int* above);

__host__ __device__ long climb(int depth, const int* above) {
  const int here[3] = {above[depth % 3] + 1, depth, above[0] * 2};
  const Pair below = descend(depth - 1, here);
  return below.first * 3 + here[below.first % 3] + static_cast<long>(below.second);
}

__host__ __device__ Pair descend(int depth, const int* above) {
  if (depth <= 0) return {above[0], 1};
  return {climb(depth, above) + above[1], static_cast<float>(fibonacci(depth))};
}

TEST(Calls, DirectAndMutualRecursion) {
  expectSameAsHost(upTo(12), [](int input) {
    const int start[3] = {1, 2, 3};
    return descend(input, start).first + fibonacci(input + 3);
  });
}

__device__ unsigned hashDown(unsigned depth) {
  return depth == 0 ? 1 : (hashDown(depth - 1) ^ depth) * 3;
}

__global__ void recurse(unsigned depth, unsigned* out) { *out = hashDown(depth); }

TEST(Calls, ALargerStackLimitAllowsDeeperRecursion) {
  constexpr unsigned kDepth = 1000;
  size_t before = 0;
  ASSERT_HIP(hipDeviceGetLimit(&before, hipLimitStackSize));
  ASSERT_HIP(hipDeviceSetLimit(hipLimitStackSize, 32 << 10));
  const DeviceBuffer<unsigned> out(1);
  recurse<<<1, 1>>>(kDepth, out.data());
  ASSERT_HIP(finishLaunches());
  unsigned expected = 1;
  for (unsigned depth = 1; depth <= kDepth; ++depth) expected = (expected ^ depth) * 3;
  EXPECT_EQ(out.read()[0], expected);
  ASSERT_HIP(hipDeviceSetLimit(hipLimitStackSize, before));
}

// A fault is sticky, so each of these gets a process of its own.
template <typename Launch>
void expectFault(Launch launch, const char* message) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit((launch(), finishLaunches() == hipErrorLaunchFailure ? 0 : 1)),
              testing::ExitedWithCode(0), message);
}

TEST(Calls, OverrunningTheStackIsAnError) {
  expectFault([] { recurse<<<1, 1>>>(100000, DeviceBuffer<unsigned>(1).data()); },
              "stack overflow.*hipLimitStackSize");
}

TEST(Calls, ACallThroughNullIsAnError) {
  expectFault([] { apply<<<1, 1>>>(nullptr, DeviceBuffer<float>(1).data()); },
              "pointer to no function");
}

}  // namespace
}  // namespace hipspire::test
