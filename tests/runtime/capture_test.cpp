// Stream capture, and its rules.

#include <thread>

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

class Capture : public testing::Test {
 protected:
  void begin(hipStreamCaptureMode mode = hipStreamCaptureModeGlobal) {
    check(hipStreamBeginCapture(origin, mode));
  }
  hipError_t end() {
    hipGraph_t graph = nullptr;
    const hipError_t result = consumed(hipStreamEndCapture(origin, &graph));
    const Graph owner(graph);
    EXPECT_EQ(graph != nullptr, result == hipSuccess);
    return result;
  }
  void order(hipStream_t earlier, hipStream_t later) {
    check(hipEventRecord(event, earlier));
    check(hipStreamWaitEvent(later, event));
  }
  static hipStreamCaptureStatus statusOf(hipStream_t stream) {
    return propertyOf(hipStreamIsCapturing, stream);
  }

  const Stream origin;
  const Stream fork;
  const Event event;
  const Buffer data{1};
};

TEST_F(Capture, RecordsEachKindOfWorkWithoutRunningIt) {
  const Pinned result;
  unsigned calls = 0;
  const Graph graph = capture(origin, [&] {
    unsigned* scratch = nullptr;
    EXPECT_HIP(hipMallocAsync(&scratch, kBytes, origin));
    EXPECT_HIP(hipMemsetD32Async(scratch, 4, kWords, origin));
    launch(origin, combine, data, scratch);
    EXPECT_HIP(hipFreeAsync(scratch, origin));
    EXPECT_HIP(hipMemcpyAsync(result, data, kBytes, hipMemcpyDefault, origin));
    EXPECT_HIP(
        hipLaunchHostFunc(origin, [](void* count) { ++*static_cast<unsigned*>(count); }, &calls));
  });
  EXPECT_EQ(data.read(), all(1));
  EXPECT_EQ(nodesOf(graph).size(), 6U);
  const Exec exec(graph);
  exec.run();
  exec.run();
  EXPECT_EQ(result.read(), all((31 + 4) * 31 + 4));
  EXPECT_EQ(calls, 2U);
}

TEST_F(Capture, FollowsForksAndJoins) {
  const Buffer other(1);
  const Graph graph = capture(origin, [&] {
    launch(origin, affine, other, 1, 1);
    order(origin, fork);
    EXPECT_EQ(statusOf(fork), hipStreamCaptureStatusActive);
    launch(fork, affine, other, 2, 0);
    launch(origin, affine, data, 3, 0);
    order(fork, origin);
    launch(origin, combine, data, other);
  });
  EXPECT_EQ(statusOf(fork), hipStreamCaptureStatusNone);
  size_t edges = 0;
  EXPECT_HIP(hipGraphGetEdges(graph, nullptr, nullptr, &edges));
  EXPECT_EQ(edges, 4U);
  Exec(graph).run();
  EXPECT_EQ(data.read(), all(3 * 31 + 4));
}

TEST_F(Capture, RepeatedForksAndJoinsMakeCudasEdgesUntilTheyAreMany) {
  const auto edgesOf = [&](int rounds) {
    const Graph graph = capture(origin, [&] {
      for (int round = 0; round < rounds; ++round) {
        order(origin, fork);
        launch(fork, affine, data, 1, 1);
        order(fork, origin);
      }
    });
    size_t edges = 0;
    EXPECT_HIP(hipGraphGetEdges(graph, nullptr, nullptr, &edges));
    return edges;
  };
  EXPECT_EQ(edgesOf(10), 45U);
  EXPECT_LT(edgesOf(1000), 20'000U);
}

TEST_F(Capture, MixesWithNodesThatAreAddedDirectly) {
  const Graph graph;
  hipGraphNode_t node =
      resultOf(hipGraphAddKernelNode, graph, nullptr, 0, Affine(data, 2, 0).node());
  ASSERT_HIP(
      hipStreamBeginCaptureToGraph(origin, graph, &node, nullptr, 1, hipStreamCaptureModeGlobal));
  launch(origin, affine, data, 1, 1);

  hipStreamCaptureStatus status{};
  unsigned long long ids[2] = {};
  hipGraph_t captured = nullptr;
  const hipGraphNode_t* frontier = nullptr;
  size_t count = 0;
  EXPECT_HIP(hipStreamGetCaptureInfo(origin, &status, &ids[0]));
  EXPECT_HIP(hipStreamGetCaptureInfo_v2(origin, &status, &ids[1], &captured, &frontier, &count));
  EXPECT_EQ(ids[0], ids[1]);
  EXPECT_EQ(captured, graph);
  node = resultOf(hipGraphAddKernelNode, graph, frontier, count, Affine(data, 10, 0).node());
  EXPECT_HIP(hipStreamUpdateCaptureDependencies(origin, &node, 1, hipStreamSetCaptureDependencies));
  launch(origin, affine, data, 1, 5);
  EXPECT_EQ(propertyOf(hipStreamEndCapture, origin), graph);
  Exec(graph).run();
  EXPECT_EQ(data.read(), all(35));
}

TEST_F(Capture, TakesTheLaunchOfAGraphAsAChild) {
  const Exec inner(capture(origin, [&] { launch(origin, affine, data, 2, 1); }));
  Exec(capture(origin, [&] {
    for (int i = 0; i < 2; ++i) EXPECT_HIP(hipGraphLaunch(inner, origin));
  })).run();
  EXPECT_EQ(data.read(), all(7));
}

TEST_F(Capture, AForkMustBeJoined) {
  begin();
  order(origin, fork);
  launch(fork, affine, data, 1, 1);
  EXPECT_EQ(end(), hipErrorStreamCaptureUnjoined);
  EXPECT_EQ(statusOf(fork), hipStreamCaptureStatusNone);
}

TEST_F(Capture, AForkStaysJoinedWhenTheDependenciesAreReplaced) {
  begin();
  order(origin, fork);
  launch(fork, affine, data, 1, 1);
  order(fork, origin);
  EXPECT_HIP(
      hipStreamUpdateCaptureDependencies(origin, nullptr, 0, hipStreamSetCaptureDependencies));
  EXPECT_HIP(end());
}

TEST_F(Capture, ABreachInvalidatesIt) {
  void* memory = nullptr;
  const std::pair<hipError_t, std::function<hipError_t()>> breaches[] = {
      {hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(origin); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipStreamSynchronize(fork); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipDeviceSynchronize(); }},
      {hipErrorStreamCaptureUnsupported, [&] { return hipMalloc(&memory, 1); }},
      {hipErrorStreamCaptureImplicit, [&] { return hipMemset(data, 0, kBytes); }},
      {hipErrorCapturedEvent, [&] { return hipEventQuery(event); }},
  };
  for (const auto& [error, breach] : breaches) {
    begin();
    EXPECT_HIP(hipEventRecord(event, origin));
    EXPECT_HIP_ERROR(error, breach());
    EXPECT_EQ(statusOf(origin), hipStreamCaptureStatusInvalidated);
    EXPECT_HIP_ERROR(hipErrorStreamCaptureInvalidated, tryLaunch(origin, affine, data, 1, 1));
    EXPECT_EQ(end(), hipErrorStreamCaptureInvalidated);
  }
  EXPECT_EQ(data.read(), all(1));
}

TEST_F(Capture, BeginsOnceAndEndsInItsOwnThread) {
  EXPECT_HIP_ERROR(hipErrorStreamCaptureUnsupported,
                   hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
  EXPECT_EQ(end(), hipErrorIllegalState);
  begin();
  EXPECT_HIP_ERROR(hipErrorIllegalState, hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
  std::thread([&] { EXPECT_EQ(end(), hipErrorStreamCaptureWrongThread); }).join();
  EXPECT_HIP(end());
}

TEST_F(Capture, ARelaxedThreadMayAllocate) {
  void* memory = nullptr;
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  begin();
  EXPECT_HIP(hipThreadExchangeStreamCaptureMode(&mode));
  EXPECT_EQ(mode, hipStreamCaptureModeGlobal);
  EXPECT_HIP(hipMalloc(&memory, 1));
  EXPECT_HIP(hipThreadExchangeStreamCaptureMode(&mode));
  EXPECT_HIP(end());
  EXPECT_HIP(hipFree(memory));
}

}  // namespace
}  // namespace hipspire::test
