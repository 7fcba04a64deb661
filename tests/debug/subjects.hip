// Small programs for the tests to capture and to trace. The argument names one. Each checks its own
// results, so that watching is seen to change nothing.
#include <hip/hip_runtime.h>
#include <nvtx3/nvToolsExt.h>
#include <roctracer/roctx.h>
#include <sys/resource.h>

#include <cassert>
#include <cstdio>
#include <map>
#include <string_view>
#include <thread>
#include <vector>

struct Node {
  Node* next;
  Node* previous;
  int value;
};

struct Range {
  char tag;
  const int* begin;
  const int* end;
};

__device__ int visits = 40;
__device__ int* weights;
__constant__ int offsets[2];

/// Every thread walks the ring, and the first leaves pointers behind.
__global__ void walk(Node* ring, Range range, int* out, int* sameOut, const int** lastRead) {
  extern __shared__ int sums[];
  int sum = 0;
  Node* node = ring;
  do {
    sum += node->value * weights[threadIdx.x];
    if (threadIdx.x == 0) node->next->previous = node;
  } while ((node = node->next) != ring);
  for (const int* at = range.begin; at != range.end; ++at) sum += *at;
  sums[threadIdx.x] = sum + offsets[threadIdx.x % 2];
  __syncthreads();
  out[threadIdx.x] = sums[blockDim.x - 1 - threadIdx.x];
  sameOut[threadIdx.x] += 1;
  atomicAdd(&visits, 1);
  if (threadIdx.x == 0) *lastRead = range.end;
}

__global__ void sample(hipTextureObject_t texture, float* out) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 1.0f, 1.5f);
}

__global__ void hashNumbers(uint64_t* numbers, uint64_t argument) {
  numbers[1] = numbers[0] % 1000003;
  numbers[2] = argument % 1000003;
}

__global__ void pushOnHeap(Node** top, int value) {
  auto* const node = static_cast<Node*>(malloc(sizeof(Node)));
  *node = {*top, nullptr, value + (*top != nullptr ? (*top)->value : 0)};
  *top = node;
  printf("top %d\n", node->value);
}

/// Whether a replay has moved the memory. `tag` is no address, so it is never relocated.
__device__ bool hasMoved(const volatile void* memory, uint64_t tag) {
  return ~reinterpret_cast<uint64_t>(memory) != tag;
}

__device__ int drifted;

/// These give other results where they are moved, as they might on another device.
template <typename Real>
__global__ void drift(Real* out, uint64_t tag) {
  out[3] = hasMoved(out, tag) ? Real(1000.125) : Real(1000);
  out[5] = hasMoved(out, tag) ? __builtin_nan("") : -__builtin_nan("");
}

__global__ void driftIntegers(int* out, uint64_t tag) {
  out[0] = -2 - hasMoved(out, tag);
  drifted = 1000000 + hasMoved(out, tag);
}

__global__ void hang(volatile int* flag, uint64_t tag) {
  while (*flag == 0 && !hasMoved(flag, tag)) continue;
}

__global__ void insist(const int* value) { assert(*value == 7); }

__global__ void number(uint32_t* words, size_t count) {
  const size_t perThread = count / gridDim.x / blockDim.x;
  const size_t first = (blockIdx.x * blockDim.x + threadIdx.x) * perThread;
  for (size_t i = first; i < first + perThread; i += 256) words[i] += i;
}

__global__ void idle(const int* /*unused*/) {}

namespace steps {
template <int kStep>
__global__ void add(int* total) {
  *total += kStep;
}
}  // namespace steps

namespace {

void expect(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("the check in line %d failed\n", line);
  std::exit(1);
}

void check(hipError_t result, int line = __builtin_LINE()) { expect(result == hipSuccess, line); }

template <typename T>
T* upload(const std::vector<T>& values) {
  T* memory = nullptr;
  check(hipMalloc(&memory, values.size() * sizeof(T)));
  check(hipMemcpy(memory, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  return memory;
}

template <typename T>
T download(const T* memory) {
  T value;
  check(hipMemcpy(&value, memory, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

/// From the second argument. It stands in for a full disk.
rlim_t fileSizeLimit = RLIM_INFINITY;

/// The driver needs its files to build the kernel, so that is done first.
template <typename Kernel>
void limitFilesAfterBuilding(Kernel kernel) {
  hipFuncAttributes attributes;
  check(hipFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)));
  const rlimit limit{fileSizeLimit, fileSizeLimit};
  if (fileSizeLimit != RLIM_INFINITY) expect(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

uint64_t tagOf(const void* memory) { return ~reinterpret_cast<uint64_t>(memory); }

void linked() {
  constexpr int kNodes = 5;
  constexpr int kThreads = 8;
  upload(std::vector<char>(7777, 'x'));  // nothing leads here
  std::vector<Node*> nodes(kNodes);
  for (Node*& node : nodes) node = upload(std::vector<Node>(3)) + 1;
  for (int i = 0; i < kNodes; ++i) {
    const Node node{nodes[(i + 1) % kNodes], nullptr, i + 1};
    check(hipMemcpy(nodes[i], &node, sizeof node, hipMemcpyHostToDevice));
  }
  const int* const table = upload(std::vector<int>(kThreads, 2));
  check(hipMemcpyToSymbol(weights, &table, sizeof table));
  const int constants[] = {100, 200};
  check(hipMemcpyToSymbol(offsets, constants, sizeof constants));
  const int* const values = upload(std::vector<int>(128, 1));
  int* const out = upload(std::vector<int>(kThreads));
  const int** const lastRead = upload(std::vector<const int*>(1));

  limitFilesAfterBuilding(walk);
  walk<<<1, kThreads, kThreads * sizeof(int)>>>(nodes[0], {'r', values + 28, values + 128}, out,
                                                out, lastRead);
  expect(download(out) == 15 * 2 + 100 + 200 + 1);
  expect(download(nodes[0]).previous == nodes.back() && download(lastRead) == values + 128);
}

void texture() {
  const std::vector<float> texels = {0, 0, 0, 0, 10, 20, 40, 80};
  const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  hipResourceDesc resource{};
  resource.resType = hipResourceTypeArray;
  check(hipMallocArray(&resource.res.array.array, &format, 4, 2));
  check(hipMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), 16, 16, 2,
                           hipMemcpyHostToDevice));
  hipTextureDesc sampling{};
  sampling.filterMode = hipFilterModeLinear;
  hipTextureObject_t object{};
  check(hipCreateTextureObject(&object, &resource, &sampling, nullptr));
  float* const out = upload(std::vector<float>(3));
  sample<<<1, 3>>>(object, out);
  expect(download(out + 2) == 60);
}

void integer() {
  const auto address = reinterpret_cast<uint64_t>(upload(std::vector<char>(100)));
  uint64_t* const numbers = upload(std::vector<uint64_t>{address, 0, 0});
  hashNumbers<<<1, 1>>>(numbers, address);
  expect(download(numbers + 2) == address % 1000003);
}

void heap() {
  Node** const top = upload(std::vector<Node*>(1));
  for (const int value : {1, 20, 300}) pushOnHeap<<<1, 1>>>(top, value);
  check(hipDeviceSynchronize());
}

void drifting() {
  float* const floats = upload(std::vector<float>(8));
  drift<<<1, 1>>>(floats, tagOf(floats));
  double* const doubles = upload(std::vector<double>(8));
  drift<<<1, 1>>>(doubles, tagOf(doubles));
  int* const integers = upload(std::vector<int>(1));
  driftIntegers<<<1, 1>>>(integers, tagOf(integers));
  expect(download(integers) == -2);
}

void hanging() {
  int* const flag = upload(std::vector<int>(1));
  hang<<<1, 1>>>(flag, tagOf(flag));
  check(hipDeviceSynchronize());
}

void failing() {
  insist<<<1, 1>>>(upload(std::vector<int>{6}));
  std::printf("launch: %s\n", hipGetErrorName(hipGetLastError()));
  expect(hipDeviceSynchronize() == hipErrorAssert);
}

void large() {
  constexpr size_t kWords = (size_t{1} << 29) + (1 << 20);
  uint32_t* words = nullptr;
  check(hipMalloc(&words, kWords * sizeof *words));
  check(hipMemset(words, 1, kWords * sizeof *words));
  number<<<64, 64>>>(words, kWords);
  expect(download(words + kWords - 256) == 0x01010101 + kWords - 256);
}

void noMemory() {
  const int onTheHost = 0;
  idle<<<1, 1>>>(nullptr);
  idle<<<1, 1>>>(&onTheHost);
  check(hipDeviceSynchronize());
}

/// Three launches from the null stream, one from another, one from a graph, and one more kernel.
void counting() {
  int* const total = upload(std::vector<int>(1));
  hipStream_t stream = nullptr;
  check(hipStreamCreate(&stream));
  for (int i = 0; i < 3; ++i) steps::add<1><<<1, 1>>>(total);
  steps::add<1><<<1, 1, 0, stream>>>(total);
  hipGraph_t graph = nullptr;
  hipGraphExec_t executable = nullptr;
  check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  steps::add<1><<<1, 1, 0, stream>>>(total);
  check(hipStreamEndCapture(stream, &graph));
  check(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  check(hipGraphLaunch(executable, stream));
  steps::add<10><<<1, 1>>>(total);
  expect(download(total) == 15);
}

/// With blocking launches, the stream is idle when each returns.
void blocking() {
  hipStream_t stream = nullptr;
  check(hipStreamCreate(&stream));
  int* const total = upload(std::vector<int>(1));
  steps::add<1><<<1, 1, 0, stream>>>(total);
  static bool ran = false;
  const auto dawdle = [](void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    ran = true;
  };
  check(hipLaunchHostFunc(stream, dawdle, nullptr));
  steps::add<1><<<1, 1, 0, stream>>>(total);
  expect(ran && hipStreamQuery(stream) == hipSuccess);
}

void annotated() {
  expect(nvtxRangePush("outer") == 0);
  const roctx_range_id_t handedOver = roctxRangeStart("handed over");
  int* const totals = upload(std::vector<int>(2));
  std::thread([&] {
    hipStream_t stream = nullptr;
    check(hipStreamCreate(&stream));
    expect(roctxRangePush("\"},{\"ph\":\"X\" \\ <b>\n\xff") == 0);
    check(hipMemsetAsync(totals, 0, sizeof(int), stream));
    for (int i = 0; i < 20; ++i) steps::add<1><<<1, 1, 0, stream>>>(totals);
    check(hipStreamDestroy(stream));
    expect(roctxRangePop() == 0 && roctxRangePop() < 0);
    roctxRangeStop(handedOver);
  }).join();
  nvtxMarkW(L"gr\u00f6\u00dfe \u20ac \U0001f600");
  nvtxEventAttributes_t event{};
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(nullptr, "registered");
  expect(nvtxDomainRangePushEx(nullptr, &event) == 1);
  expect(download(totals) == 20);
  expect(nvtxDomainRangePop(nullptr) == 1 && nvtxRangePop() == 0);
  free(event.message.registered);
  steps::add<10><<<2, dim3(1, 3)>>>(totals + 1);  // still in flight at exit
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> programs = {
      {"linked", linked},     {"texture", texture},   {"integer", integer},
      {"heap", heap},         {"drifting", drifting}, {"hanging", hanging},
      {"failing", failing},   {"large", large},       {"no-memory", noMemory},
      {"counting", counting}, {"blocking", blocking}, {"annotated", annotated}};
  expect(argc >= 2 && programs.contains(argv[1]));
  if (argc > 2) fileSizeLimit = std::strtoul(argv[2], nullptr, 10);
  programs.at(argv[1])();
}
