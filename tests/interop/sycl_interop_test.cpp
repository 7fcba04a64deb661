// SYCL as the other runtime, and the typed layer.
#include <hip/hip_sycl_interop.h>

#include <atomic>

#include "interop/foreign.h"
#include "interop/kernels.h"
#include "support/hip_test.h"

namespace hipspire::test {
namespace {

using sycl_detail::kOpenCl;

cl_uint referencesTo(cl_context context) {
  cl_uint count = 0;
  clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
  return count;
}

cl_uint referencesTo(cl_command_queue queue) {
  cl_uint count = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, nullptr);
  return count;
}

class Sycl final : public Foreign {
 public:
  explicit Sycl(sycl::queue queue) : queue_(std::move(queue)) {}
  ~Sycl() override {
    finish();
    for (cl_event event : events_) clReleaseEvent(event);
    for (void* block : memory_) sycl::free(block, queue_);
  }

  Handles handles() const override {
    const sycl_detail::Handles all = sycl_detail::handlesOf(queue_);
    return {all.words.begin(), all.words.begin() + all.count};
  }

  void* allocate(size_t bytes) override {
    return memory_.emplace_back(sycl::malloc_device(bytes, queue_));
  }
  void copy(void* target, const void* source, size_t bytes) override {
    queue_.memcpy(target, source, bytes);
  }
  void* record() override {
    return events_.emplace_back(sycl::get_native<kOpenCl>(queue_.single_task([] {})).at(0));
  }
  void waitFor(void* event) override {
    queue_.single_task(
        sycl::make_event<kOpenCl>({static_cast<cl_event>(event)}, queue_.get_context()), [] {});
  }

  // A host task would hold back only SYCL's own commands.
  void hold() override {
    gate_ = events_.emplace_back(clCreateUserEvent(context(), nullptr));
    clEnqueueBarrierWithWaitList(queue(), 1, &gate_, nullptr);
  }
  void release() override { clSetUserEventStatus(gate_, CL_COMPLETE); }
  void finish() override { queue_.wait(); }

  std::vector<unsigned> references() const override {
    return {referencesTo(context()), referencesTo(queue())};
  }

 private:
  cl_context context() const { return reinterpret_cast<cl_context>(handles()[3]); }
  cl_command_queue queue() const { return reinterpret_cast<cl_command_queue>(handles()[4]); }

  sycl::queue queue_;
  std::vector<void*> memory_;
  std::vector<cl_event> events_;
  cl_event gate_ = nullptr;
};

sycl::queue queueInNewContext() {
  const sycl::device device;
  return {sycl::context(device), device,
          sycl::property_list{sycl::property::queue::in_order(),
                              sycl::ext::intel::property::queue::immediate_command_list()}};
}

class Typed : public testing::Test {
 protected:
  Typed() { startFrom(queue); }
  ~Typed() override { EXPECT_HIP(hipDeviceReset()); }

  sycl::queue queue = queueInNewContext();
};

TEST_F(Typed, ConversionsLeaveTheCountsOfReferencesAsTheyWere) {
  hipStream_t stream = nullptr;
  ASSERT_HIP(hipStreamCreate(&stream));
  const sycl_detail::Handles handles = sycl_detail::handlesOf(stream);
  const auto counts = [&] {
    return std::pair(referencesTo(handles.get<cl_context>(hipspireHandleContext)),
                     referencesTo(handles.get<cl_command_queue>(hipspireHandleQueue)));
  };
  const auto before = counts();
  for (int round = 0; round < 5; ++round) {
    const sycl::queue converted = toSycl(stream);
    EXPECT_EQ(sycl_detail::handlesOf(converted).words[hipspireHandleQueue],
              handles.words[hipspireHandleQueue]);
    EXPECT_EQ(toSycl(stream, queue.get_context()).get_context(), queue.get_context());
  }
  EXPECT_EQ(counts(), before);
}

TEST_F(Typed, EventsOrderAnOutOfOrderQueueAndAStream) {
  sycl::queue unordered(queue.get_context(), queue.get_device(),
                        sycl::ext::intel::property::queue::immediate_command_list());
  hipStream_t stream = nullptr;
  std::vector<hipEvent_t> events(50);
  std::vector<OwnedEvent> converted;
  ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  const DeviceBuffer<unsigned> words(1);
  unsigned* const word = words.data();
  unsigned expected = 0;
  sycl::event added = unordered.single_task([] {});
  for (hipEvent_t& stepped : events) {
    ASSERT_HIP(hipEventCreate(&stepped));
    EXPECT_HIP(hipStreamWaitEvent(stream, converted.emplace_back(toHip(added)), 0));
    EXPECT_HIP(step(stream, word, word));
    EXPECT_HIP(hipEventRecord(stepped, stream));
    added = unordered.single_task(toSycl(stepped, queue.get_context()), [=] { *word += 5; });
    expected = expected * 3 + 1 + 5;
  }
  added.wait();
  EXPECT_EQ(words.read()[0], expected);

  EXPECT_HIP(hipStreamSynchronize(stream));
  for (hipEvent_t event : events) EXPECT_HIP(hipEventDestroy(event));
}

void expectTurns(sycl::queue& queue, hipStream_t stream) {
  const DeviceBuffer<unsigned> words(1);
  unsigned* const word = words.data();
  unsigned expected = 0;
  for (int round = 0; round < 200; ++round) {
    queue.single_task([=] { *word += 5; });
    EXPECT_HIP(step(stream, word, word));
    expected = (expected + 5) * 3 + 1;
  }
  EXPECT_EQ(words.read()[0], expected);
  queue.wait();
}

TEST_F(Typed, ASharedQueueKeepsBothSidesInOrderOrIsRefused) {
  expectTurns(queue, nullptr);
  hipStream_t stream = nullptr;
  ASSERT_HIP(hipStreamCreate(&stream));
  {
    sycl::queue converted = toSycl(stream, queue.get_context());
    expectTurns(converted, stream);
  }
  sycl::queue unordered(queue.get_context(), queue.get_device());
  if (queue.get_backend() == kOpenCl) return expectTurns(unordered, toHip(unordered).get());
  EXPECT_THROW(toHip(unordered), sycl::exception);
}

TEST_F(Typed, SyclKernelsReachHipMemoryThroughNestedStructs) {
  const DeviceBuffer<int> values(std::vector{1, 2, 3});
  const DeviceBuffer<Inner> inner(std::vector{Inner{values.data()}});
  Outer* const outer = sycl::malloc_shared<Outer>(1, queue);
  outer->inner = inner.data();
  queue.parallel_for(3, [=](size_t i) { outer->inner->values[i] += 10; });
  EXPECT_HIP(doubleNested(nullptr, outer, 3));
  EXPECT_EQ(values.read(), (std::vector{22, 24, 26}));
  EXPECT_EQ(sycl::get_pointer_type(values.data(), queue.get_context()), sycl::usm::alloc::device);
  {
    const RegisteredMemory known = registerMemory(outer, sizeof *outer);
    hipPointerAttribute_t attributes{};
    EXPECT_HIP(hipPointerGetAttributes(&attributes, outer));
    EXPECT_TRUE(attributes.isManaged);
  }
  sycl::free(outer, queue);
}

TEST_F(Typed, WhatBelongsToAnotherContextThrows) {
  sycl::queue stranger = queueInNewContext();
  void* const memory = sycl::malloc_device(8, stranger);
  EXPECT_THROW(toHip(stranger), sycl::exception);
  // Level Zero does not tell an event's context.
  if (queue.get_backend() == kOpenCl) {
    EXPECT_THROW(toHip(stranger.single_task([] {})), sycl::exception);
  }
  EXPECT_THROW((void)registerMemory(memory, 8), sycl::exception);
  (void)hipGetLastError();
  stranger.wait();
  sycl::free(memory, stranger);
}

}  // namespace

std::unique_ptr<Foreign> makeForeign(unsigned devices) {
  if (devices == 1) return std::make_unique<Sycl>(queueInNewContext());
  const sycl::device whole;
  if (whole.get_info<sycl::info::device::partition_max_sub_devices>() < devices) return nullptr;
  auto parts = whole.create_sub_devices<sycl::info::partition_property::partition_equally>(1);
  parts.resize(devices);
  return std::make_unique<Sycl>(
      sycl::queue(sycl::context(parts), parts.back(), sycl::property::queue::in_order()));
}

std::unique_ptr<Foreign> borrowForeign(const Handles& handles) {
  sycl_detail::Handles all;
  std::ranges::copy(handles, all.words.begin());
  return std::make_unique<Sycl>(sycl_detail::queueOf(all, nullptr));
}

}  // namespace hipspire::test

int main(int argc, char** argv) { return hipspire::test::runScenarios(argc, argv); }
