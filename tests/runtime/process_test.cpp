// The ends of a process: exit, static destructors, fork, and sharing with another process.

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "runtime/fixtures.h"
#include "support/files.h"

namespace hipspire::test {
namespace {

/// Is made before the runtime starts, and so destroyed after the runtime's exit handler.
struct EarlyStatic {
  ~EarlyStatic() {
    if (atEnd) atEnd();
  }
  std::function<void()> atEnd;
} earlyStatic;

unsigned* leakedMemory() {
  unsigned* memory = nullptr;
  check(hipMalloc(&memory, kBytes));
  return memory;
}

/// Leaves a different mix of work in flight for each number.
void leaveWorkInFlight(int variant) {
  unsigned* const data = leakedMemory();
  hipStream_t stream = resultOf(hipStreamCreateWithFlags, variant % 2);
  hipEvent_t event = resultOf(hipEventCreateWithFlags, 0);
  for (int i = 0; i <= variant % 7; ++i) launch(stream, incrementSlowly, data, kSlow / 20);
  check(hipEventRecord(event, stream));
  if (variant % 3 == 0) check(hipStreamWaitEvent(hipStreamPerThread, event));
  if (variant % 5 == 0) check(hipMemsetAsync(data, 0, kBytes, stream));
  callInStream(stream, [] { std::puts("the last callback ran"); });
  if (variant % 4 == 1) check(hipStreamDestroy(stream));
}

int statusOfChild(const std::function<bool()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);
    std::exit(body() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

TEST(Exit, WaitsForTheWorkInFlight) {
  for (int variant = 0; variant < (exhaustive ? 500 : 4); ++variant) {
    inNewProcess({.output = {"the last callback ran"}, .noOutput = {"hipspire"}},
                 [&] { leaveWorkInFlight(variant); });
  }
}

TEST(Exit, WaitsForAKernelThatTheDriverIsStillCompiling) {
  const TemporaryFolder cache;
  inNewProcess({{"POCL_CACHE_DIR=" + cache.path().string(), "CHIP_MODULE_CACHE_DIR="},
                {"the last callback ran"}},
               [] { leaveWorkInFlight(0); });
}

// A driver's compiler has such statics.
TEST(Exit, WaitsBeforeAnyStaticIsDestroyed) {
  inNewProcess({.output = {"the work ended first"}}, [] {
    static std::atomic<bool> hasEnded = false;
    callInStream(nullptr, [] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      hasEnded = true;
    });
    static const struct Late {
      ~Late() { std::puts(hasEnded ? "the work ended first" : "it is still running"); }
    } late;
  });
}

TEST(Exit, MayComeFromAnotherThread) {
  inNewProcess({.output = {"the last callback ran"}}, [] {
    std::thread([] {
      leaveWorkInFlight(0);
      std::exit(0);
    }).join();
  });
}

TEST(Exit, GivesUpOnAStalledStreamAfterTheTimeout) {
  inNewProcess({{"CHIP_L0_COLLECT_EVENTS_TIMEOUT=1"}, {"work unfinished after 1 s"}}, [] {
    callInStream(nullptr, [] {
      while (true) pause();
    });
  });
}

TEST(Exit, AStaticMadeAfterFirstUseCanStillLaunch) {
  inNewProcess({.output = {"works in the destructor"}}, [] {
    EXPECT_TRUE(deviceWorks());
    static const struct Late {
      ~Late() { std::puts(deviceWorks() ? "works in the destructor" : "fails"); }
    } late;
  });
}

TEST(Exit, AStaticMadeBeforeFirstUseCanStillCleanUp) {
  inNewProcess({.output = {"cleaned up: hipSuccess, launched: hipErrorDeinitialized"}}, [] {
    unsigned* const data = leakedMemory();
    hipStream_t stream = resultOf(hipStreamCreate);
    launch(stream, incrementSlowly, data, kSlow);
    earlyStatic.atEnd = [=] {
      const hipError_t launched = consumed(tryLaunch(stream, affine, data, 1, 1));
      hipStreamSynchronize(stream);
      hipStreamDestroy(stream);
      hipFree(data);
      std::printf("cleaned up: %s, launched: %s\n", hipGetErrorName(hipGetLastError()),
                  hipGetErrorName(launched));
    };
  });
}

TEST(Fork, BeforeFirstUseBothProcessesWork) {
  inNewProcess([] {
    EXPECT_EQ(statusOfChild(deviceWorks), 0);
    EXPECT_TRUE(deviceWorks());
  });
}

TEST(Fork, AfterFirstUseTheChildGetsAnErrorAndTheParentGoesOn) {
  inNewProcess({.output = {"forked after its first use"}}, [] {
    EXPECT_TRUE(deviceWorks());
    const Buffer data;
    Hold hold(nullptr);
    launch(nullptr, affine, data, 1, 1);
    EXPECT_EQ(statusOfChild([&] {
                return hipMemset(data, 0, kBytes) == hipErrorNotInitialized &&
                       hipFree(data) == hipSuccess;
              }),
              0);
    hold.release();
    EXPECT_EQ(data.read(), all(1));
  });
}

/// Hands a handle to a new process.
template <typename Handle>
void withHandleInNewProcess(const Handle& handle, const std::function<void(Handle)>& body) {
  std::string text;
  for (const unsigned char byte : handle.reserved)
    text += {char('a' + byte / 16), char('a' + byte % 16)};
  inNewProcess({{"RUNTIME_TEST_HANDLE=" + text}}, [&] {
    Handle received{};
    const char* digit = std::getenv("RUNTIME_TEST_HANDLE");
    for (char& byte : received.reserved) {
      byte = char((digit[0] - 'a') * 16 + (digit[1] - 'a'));
      digit += 2;
    }
    body(received);
  });
}

TEST(Sharing, AnotherProcessWritesOurMemory) {
  const Buffer data(1);
  hipIpcMemHandle_t handle{};
  const hipError_t shared = consumed(hipIpcGetMemHandle(&handle, data));
  if (shared == hipErrorNotSupported) GTEST_SKIP() << "the backend cannot share memory";
  ASSERT_HIP(shared);
  withHandleInNewProcess<hipIpcMemHandle_t>(handle, [](hipIpcMemHandle_t received) {
    void* const memory = resultOf(hipIpcOpenMemHandle, received, hipIpcMemLazyEnablePeerAccess);
    launch(nullptr, affine, static_cast<unsigned*>(memory), 1, 100);
    EXPECT_HIP(hipIpcCloseMemHandle(memory));
  });
  EXPECT_EQ(data.read(), all(101));
}

TEST(Sharing, AnotherProcessSeesWhetherOurEventIsComplete) {
  const Event event(hipEventInterprocess | hipEventDisableTiming);
  const Stream stream(hipStreamNonBlocking);
  const hipIpcEventHandle_t handle = resultOf(hipIpcGetEventHandle, event);
  Hold hold(stream);
  EXPECT_HIP(hipEventRecord(event, stream));
  for (const hipError_t state : {hipErrorNotReady, hipSuccess}) {
    withHandleInNewProcess<hipIpcEventHandle_t>(handle, [&](hipIpcEventHandle_t received) {
      hold.release();  // the one that this process made on its way here
      hipEvent_t opened = resultOf(hipIpcOpenEventHandle, received);
      EXPECT_EQ(hipEventQuery(opened), state);
      EXPECT_HIP(hipEventDestroy(opened));
    });
    hold.release();
    EXPECT_HIP(hipEventSynchronize(event));
  }
}

}  // namespace
}  // namespace hipspire::test
