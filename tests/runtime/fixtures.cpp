#include "runtime/fixtures.h"

#include <unistd.h>

#include <chrono>
#include <numeric>
#include <thread>

#include "support/process.h"

namespace hipspire::test {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 60s;
constexpr int kSkipStatus = 77;
/// Tells a new process which call of inNewProcess it is to run.
constexpr const char* kCallVariable = "RUNTIME_TEST_CALL";

std::filesystem::path program() { return std::filesystem::read_symlink("/proc/self/exe"); }

/// Counts the calls within the current test.
int numberOfCall() {
  static std::pair<const testing::TestInfo*, testing::TimeInMillis> run;
  static int calls = 0;
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  const std::pair current(test, test->result()->start_timestamp());  // tests can be repeated
  if (std::exchange(run, current) != current) calls = 0;
  return ++calls;
}

[[noreturn]] void runAndExit(const std::function<void()>& body) {
  alarm(exhaustive ? 3600 : 240);
  body();
  std::exit(testing::Test::HasFailure() ? 1 : testing::Test::IsSkipped() ? kSkipStatus : 0);
}

}  // namespace

Words ascending(size_t count, unsigned first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

Words wordsAt(const void* address, size_t count) {
  Words words(count);
  check(hipMemcpy(words.data(), address, count * sizeof(unsigned), hipMemcpyDefault));
  return words;
}

Pinned::Pinned(unsigned value) : Owned(resultOf<void*, size_t>(hipMallocHost, kBytes)) {
  std::fill_n(data(), kWords, value);
}

void Exec::run() const {
  check(hipGraphLaunch(*this, nullptr));
  check(hipStreamSynchronize(nullptr));
}

std::filesystem::path Module::path() { return besideProgram("runtime_module.hipfb"); }

hipFunction_t Module::scaleAndBias() const {
  return resultOf(hipModuleGetFunction, *this, "scaleAndBias");
}

Hold::Hold(hipStream_t stream) : released_(std::make_shared<std::binary_semaphore>(0)) {
  // A driver may wait for all streams when it loads a kernel.
  hipFuncAttributes attributes{};
  check(hipFuncGetAttributes(&attributes, affine));
  callInStream(stream, [released = released_] {
    EXPECT_TRUE(released->try_acquire_for(kPatience)) << "a call waited for a stream on hold";
  });
}

void Hold::release() {
  if (const auto released = std::exchange(released_, nullptr)) released->release();
}

bool deviceWorks() {
  const Buffer data(3);
  launch(nullptr, affine, data, 2, 1);
  return data.read() == all(7);
}

unsigned nextCounter() {
  const Buffer result;
  unsigned* address = result;
  void* arguments[] = {&address};
  check(hipLaunchKernel(advanceCounter, 1, 1, arguments));
  return result.read()[0];
}

void setCounter(unsigned value) {
  const unsigned step = 1;
  check(hipMemcpyToSymbol(counterSymbol(), &value, sizeof value));
  check(hipMemcpyToSymbol(stepSymbol(), &step, sizeof step));
}

void callInStream(hipStream_t stream, std::function<void()> action) {
  using Action = std::function<void()>;
  auto owned = std::make_unique<Action>(std::move(action));
  const auto call = [](void* data) { (*std::unique_ptr<Action>(static_cast<Action*>(data)))(); };
  check(hipLaunchHostFunc(stream, call, owned.get()));
  std::ignore = owned.release();
}

Graph capture(hipStream_t stream, const std::function<void()>& work) {
  check(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
  work();
  return Graph(propertyOf(hipStreamEndCapture, stream));
}

std::vector<hipGraphNode_t> nodesOf(hipGraph_t graph) {
  size_t count = 0;
  check(hipGraphGetNodes(graph, nullptr, &count));
  std::vector<hipGraphNode_t> nodes(count);
  check(hipGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(200us);
  }
  return true;
}

std::filesystem::path besideProgram(const std::string& name) {
  return program().replace_filename(name);
}

void inNewProcess(const ProcessOptions& options, const std::function<void()>& body) {
  const std::string call = std::to_string(numberOfCall());
  if (const char* const wanted = std::getenv(kCallVariable)) {
    if (wanted == call) runAndExit(body);
    return;
  }
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  Command command{"/usr/bin/env",       "-u",
                  "GTEST_TOTAL_SHARDS", "-u",
                  "GTEST_SHARD_INDEX",  kCallVariable + ("=" + call),
                  "CHIP_LOGLEVEL=warn"};
  command.insert(command.end(), options.environment.begin(), options.environment.end());
  command.push_back(program());
  command.push_back(std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name());
  if (exhaustive) command.emplace_back("--exhaustive");

  const auto [status, output] = runProcessCapturing(command);
  if (options.shows) std::fputs(output.c_str(), stdout);
  if (status == kSkipStatus) GTEST_SKIP() << output.substr(output.find("Skipped\n") + 8);
  EXPECT_EQ(status, 0) << quoted(command) << "\n" << output;
  // The body ends the process before GoogleTest can sum up.
  EXPECT_EQ(output.find("[  PASSED  ]"), std::string::npos) << "the body did not run";
  for (const std::string& text : options.output)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, output);
  for (const std::string& text : options.noOutput) {
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, text, output);
  }
}

}  // namespace hipspire::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  hipspire::test::exhaustive = argc == 2 && argv[1] == std::string_view("--exhaustive");
  if (argc > 1 && !hipspire::test::exhaustive) {
    std::fputs("usage: runtime_test [GoogleTest's options] [--exhaustive]\n", stderr);
    return 2;
  }
  // Most tests provoke errors on purpose.
  setenv("CHIP_LOGLEVEL", "off", 0);
  return RUN_ALL_TESTS();
}
