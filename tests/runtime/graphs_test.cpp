// The structure of graphs, their executable forms, and what they own.

#include "runtime/fixtures.h"
#include "support/files.h"

namespace hipspire::test {
namespace {

using Nodes = std::vector<hipGraphNode_t>;

class Graphs : public testing::Test {
 protected:
  hipGraphNode_t addAffine(hipGraph_t to, unsigned factor, unsigned offset,
                           const Nodes& after = {}) {
    return resultOf(hipGraphAddKernelNode, to, after.data(), after.size(),
                    Affine(data, factor, offset).node());
  }
  /// What one launch makes of the value 1.
  unsigned outcomeOf(const Exec& exec) {
    data.write(all(1));
    exec.run();
    return data.read()[0];
  }
  template <typename Subject>
  static Nodes listFrom(hipError_t (*function)(Subject, hipGraphNode_t*, size_t*),
                        Subject subject) {
    size_t count = 8;
    Nodes nodes(count);
    check(function(subject, nodes.data(), &count));
    nodes.resize(count);
    return nodes;
  }

  Buffer data;
  const Graph graph;
};

TEST_F(Graphs, EdgesDecideTheOrderAndEachNodeHasItsOwnArguments) {
  hipGraphNode_t add = addAffine(graph, 1, 10);
  hipGraphNode_t twice = addAffine(graph, 2, 0);
  EXPECT_HIP(hipGraphAddDependencies(graph, &twice, &add, 1));
  EXPECT_EQ(outcomeOf(Exec(graph)), 12U);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGraphAddDependencies(graph, &twice, &add, 1));
  EXPECT_HIP(hipGraphAddDependencies(graph, &add, &twice, 1));
  hipGraphExec_t cyclic = nullptr;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGraphInstantiate(&cyclic, graph, nullptr, nullptr, 0));
  EXPECT_HIP(hipGraphRemoveDependencies(graph, &twice, &add, 1));
  EXPECT_EQ(outcomeOf(Exec(graph)), 22U);
}

TEST_F(Graphs, TellTheirStructure) {
  hipGraphNode_t root = resultOf(hipGraphAddEmptyNode, graph, nullptr, 0);
  hipGraphNode_t left = addAffine(graph, 1, 1, {root});
  hipGraphNode_t right = addAffine(graph, 1, 1, {root});
  hipGraphNode_t join = addAffine(graph, 1, 1, {left, right});
  EXPECT_EQ(propertyOf(hipGraphNodeGetType, root), hipGraphNodeTypeEmpty);
  EXPECT_EQ(nodesOf(graph), (Nodes{root, left, right, join}));
  EXPECT_EQ(listFrom(hipGraphNodeGetDependentNodes, root), (Nodes{left, right}));
  EXPECT_EQ(listFrom(hipGraphNodeGetDependencies, join), (Nodes{left, right}));

  EXPECT_HIP(hipGraphDestroyNode(root));
  EXPECT_EQ(listFrom<hipGraph_t>(hipGraphGetRootNodes, graph), (Nodes{left, right}));
  Nodes from(3);
  Nodes to(3);
  size_t count = 3;
  EXPECT_HIP(hipGraphGetEdges(graph, from.data(), to.data(), &count));
  EXPECT_EQ(count, 2U);
  EXPECT_EQ(from, (Nodes{left, right, nullptr}));
  EXPECT_EQ(to, (Nodes{join, join, nullptr}));
}

TEST_F(Graphs, ClonesChildrenAndExecutablesAreCopies) {
  hipGraphNode_t node = addAffine(graph, 3, 0);
  const Graph clone(resultOf(hipGraphClone, graph));
  const Graph parent;
  hipGraphNode_t child = resultOf(hipGraphAddChildGraphNode, parent, nullptr, 0, graph);
  addAffine(parent, 1, 1, {child});
  const Exec exec(graph);
  EXPECT_EQ(Nodes{resultOf(hipGraphNodeFindInClone, node, clone)}, nodesOf(clone));
  EXPECT_HIP(hipGraphDestroyNode(node));

  EXPECT_EQ(outcomeOf(exec), 3U);
  EXPECT_EQ(outcomeOf(Exec(clone)), 3U);
  EXPECT_EQ(outcomeOf(Exec(graph)), 1U);
  const Exec whole(parent);
  EXPECT_EQ(outcomeOf(whole), 4U);

  hipGraph_t embedded = propertyOf(hipGraphChildGraphNodeGetGraph, child);
  EXPECT_EQ(nodesOf(embedded).size(), 1U);
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGraphDestroy(embedded));
  addAffine(graph, 5, 0);
  EXPECT_HIP(hipGraphExecChildGraphNodeSetParams(whole, child, graph));
  EXPECT_EQ(outcomeOf(whole), 6U);
}

TEST_F(Graphs, AnUpdateTakesParametersButNoOtherShape) {
  addAffine(graph, 2, 0, {addAffine(graph, 1, 1)});
  const Exec exec(graph);
  const Graph other;
  hipGraphNode_t last = addAffine(other, 3, 0, {addAffine(other, 1, 2)});
  hipGraphNode_t culprit = nullptr;
  hipGraphExecUpdateResult result{};
  EXPECT_HIP(hipGraphExecUpdate(exec, other, &culprit, &result));
  EXPECT_EQ(outcomeOf(exec), 9U);

  EXPECT_HIP(hipGraphDestroyNode(last));
  hipGraphNode_t empty = resultOf(hipGraphAddEmptyNode, other, nodesOf(other).data(), 1);
  EXPECT_HIP_ERROR(hipErrorGraphExecUpdateFailure,
                   hipGraphExecUpdate(exec, other, &culprit, &result));
  EXPECT_EQ(result, hipGraphExecUpdateErrorNodeTypeChanged);
  EXPECT_EQ(culprit, empty);
  EXPECT_EQ(outcomeOf(exec), 9U);
}

TEST_F(Graphs, ALaunchInFlightIsBeyondChangesAndDestruction) {
  hipGraphNode_t node = addAffine(graph, 2, 1);
  const Stream first;
  const Stream second;
  Hold hold(first);
  {
    const Exec exec(graph);
    EXPECT_HIP(hipGraphLaunch(exec, first));
    EXPECT_HIP(hipGraphExecKernelNodeSetParams(exec, node, Affine(data, 10, 0).node()));
    EXPECT_HIP(hipGraphLaunch(exec, second));
  }
  hold.release();
  EXPECT_EQ(data.read(), all(10));
}

// Where the driver has batches, each launch that follows no change runs as one.
TEST_F(Graphs, RepeatedLaunchesKeepTheEdgesOfBranchesAndChildren) {
  const Buffer side;
  const Pinned result;
  const Graph inner;
  addAffine(inner, 1, 2, {addAffine(inner, 3, 0)});
  const hipMemsetParams fill{side, 4, 1, 0, 5, kWords};
  hipGraphNode_t first = addAffine(graph, 1, 1);
  const Nodes branches{resultOf(hipGraphAddChildGraphNode, graph, &first, 1, inner),
                       resultOf(hipGraphAddMemsetNode, graph, nullptr, 0, &fill)};
  hipGraphNode_t join = resultOf(hipGraphAddEmptyNode, graph, branches.data(), 2);
  unsigned* pointers[] = {data, side};
  void* arguments[] = {&pointers[0], &pointers[1]};
  const hipKernelNodeParams mix{kWords, nullptr, reinterpret_cast<void*>(combine), 1, arguments, 0};
  hipGraphNode_t last = resultOf(hipGraphAddKernelNode, graph, &join, 1, &mix);
  resultOf(hipGraphAddMemcpyNode1D, graph, &last, 1, result, data, kBytes, hipMemcpyDefault);

  const Exec exec(graph);
  const auto expectEachLaunchToGive = [&](unsigned start) {
    for (int round = 0; round < 3; ++round) {
      EXPECT_HIP(hipMemset(side, 0, kBytes));
      EXPECT_EQ(outcomeOf(exec), (start * 3 + 2) * 31 + 5);
      EXPECT_EQ(result.read(), data.read());
    }
  };
  expectEachLaunchToGive(2);
  EXPECT_HIP(hipGraphExecKernelNodeSetParams(exec, first, Affine(data, 1, 6).node()));
  expectEachLaunchToGive(7);
  EXPECT_HIP(hipGraphNodeSetEnabled(exec, first, 0));
  expectEachLaunchToGive(1);
}

TEST_F(Graphs, ALaunchFollowsThePreviousOneButNotTheWorkBehindThat) {
  const Graph own;
  addAffine(own, 2, 1);
  const Exec exec(own);
  const Stream first(hipStreamNonBlocking);
  const Stream second(hipStreamNonBlocking);
  data.write(all(1));
  EXPECT_HIP(hipGraphLaunch(exec, first));
  const Hold hold(first);
  EXPECT_HIP(hipGraphLaunch(exec, second));
  ASSERT_TRUE(eventually([&] { return hipStreamQuery(second) == hipSuccess; }));
  EXPECT_EQ(data.read(), all(7));
}

TEST_F(Graphs, NodesCanBeSwitchedOff) {
  hipGraphNode_t node = addAffine(graph, 2, 0);
  addAffine(graph, 1, 10, {node});
  hipGraphInstantiateParams parameters{
      nullptr, hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagUseNodePriority,
      hipGraphInstantiateError, nullptr};
  const Exec exec(resultOf(hipGraphInstantiateWithParams, graph, &parameters));
  EXPECT_EQ(parameters.result_out, hipGraphInstantiateSuccess);
  EXPECT_EQ(propertyOf(hipGraphExecGetFlags, exec), hipGraphInstantiateFlagUseNodePriority);
  EXPECT_HIP(hipGraphUpload(exec, nullptr));
  for (const unsigned wanted : {0, 1}) {
    unsigned enabled = 2;
    EXPECT_HIP(hipGraphNodeSetEnabled(exec, node, wanted));
    EXPECT_HIP(hipGraphNodeGetEnabled(exec, node, &enabled));
    EXPECT_EQ(enabled, wanted);
    EXPECT_EQ(outcomeOf(exec), 11 + wanted);
  }
}

TEST_F(Graphs, ArePrintedForGraphviz) {
  addAffine(graph, 1, 1, {resultOf(hipGraphAddEmptyNode, graph, nullptr, 0)});
  const TemporaryFolder folder;
  EXPECT_HIP(hipGraphDebugDotPrint(graph, (folder / "dot").c_str(), hipGraphDebugDotFlagsVerbose));
  for (const char* text : {"digraph", "EMPTY", "test::affine(", "(32,1,1)", " -> "}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, readFile(folder / "dot"));
  }
  EXPECT_HIP_ERROR(hipErrorOperatingSystem,
                   hipGraphDebugDotPrint(graph, (folder / "no/dot").c_str(), 0));
}

TEST_F(Graphs, AUserObjectEndsWithTheLastOneWhoNeedsIt) {
  std::atomic<int> destroyed = 0;
  const hipHostFn_t destroy = [](void* count) { ++*static_cast<std::atomic<int>*>(count); };
  hipUserObject_t object =
      resultOf(hipUserObjectCreate, &destroyed, destroy, 1, hipUserObjectNoDestructorSync);
  addAffine(graph, 1, 1);
  EXPECT_HIP(hipUserObjectRetain(object, 2));
  EXPECT_HIP(hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove));
  EXPECT_HIP(hipUserObjectRelease(object, 3));  // too many, so none
  EXPECT_HIP(hipUserObjectRelease(object, 2));
  Hold hold(nullptr);
  EXPECT_HIP(hipGraphLaunch(Exec(graph), nullptr));
  EXPECT_HIP(hipGraphReleaseUserObject(graph, object));
  EXPECT_EQ(destroyed, 0);
  hold.release();
  EXPECT_HIP(hipDeviceSynchronize());
  EXPECT_TRUE(eventually([&] { return destroyed == 1; }));
}

}  // namespace
}  // namespace hipspire::test
