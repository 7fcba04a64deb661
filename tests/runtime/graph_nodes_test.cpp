// Each kind of node: what it does, and how its parameters are read and changed.

#include "runtime/fixtures.h"

namespace hipspire::test {
namespace {

class Nodes : public testing::Test {
 protected:
  template <typename Function, typename... Parameters>
  hipGraphNode_t add(Function function, Parameters&&... parameters) {
    return node = resultOf(function, graph, nullptr, 0, parameters...);
  }

  /// The graph's one node gives 1. `inGraph` must make that 2, and then `inExec` 3 in the
  /// executable alone.
  void expectChanges(const std::function<hipError_t()>& inGraph,
                     const std::function<hipError_t(hipGraphExec_t)>& inExec) {
    EXPECT_EQ(outcomeOf(Exec(graph)), 1U);
    EXPECT_HIP(inGraph());
    const Exec exec(graph);
    EXPECT_EQ(outcomeOf(exec), 2U);
    EXPECT_HIP(inExec(exec));
    EXPECT_EQ(outcomeOf(exec), 3U);
    EXPECT_EQ(outcomeOf(Exec(graph)), 2U);
  }

  unsigned outcomeOf(const Exec& exec) {
    target.write(all(0));
    exec.run();
    return outcome();
  }

  unsigned* valueAt(unsigned value) const { return values.data() + value; }

  Buffer target;
  std::function<unsigned()> outcome = [this] { return target.read()[0]; };
  const DeviceBuffer<unsigned> values{ascending()};
  const Graph graph;
  hipGraphNode_t node = nullptr;
};

TEST_F(Nodes, Kernel) {
  add(hipGraphAddKernelNode, Affine(target, 1, 1).node());
  expectChanges([&] { return hipGraphKernelNodeSetParams(node, Affine(target, 1, 2).node()); },
                [&](auto exec) {
                  return hipGraphExecKernelNodeSetParams(exec, node, Affine(target, 1, 3).node());
                });
  const hipKernelNodeParams parameters = propertyOf(hipGraphKernelNodeGetParams, node);
  EXPECT_EQ(parameters.func, reinterpret_cast<void*>(affine));
  EXPECT_EQ(*static_cast<unsigned*>(parameters.kernelParams[2]), 2U);
}

TEST_F(Nodes, KernelAttributes) {
  hipGraphNode_t first = add(hipGraphAddKernelNode, Affine(target, 1, 1).node());
  hipGraphNode_t second = add(hipGraphAddKernelNode, Affine(target, 1, 1).node());
  hipLaunchAttributeValue value{.cooperative = 1};
  EXPECT_HIP(hipGraphKernelNodeSetAttribute(first, hipLaunchAttributeCooperative, &value));
  EXPECT_HIP(hipGraphKernelNodeCopyAttributes(first, second));
  value.cooperative = 0;
  EXPECT_HIP(hipGraphKernelNodeGetAttribute(second, hipLaunchAttributeCooperative, &value));
  EXPECT_EQ(value.cooperative, 1);
}

TEST_F(Nodes, LinearCopy) {
  add(hipGraphAddMemcpyNode1D, target, valueAt(1), 4, hipMemcpyDefault);
  expectChanges(
      [&] { return hipGraphMemcpyNodeSetParams1D(node, target, valueAt(2), 4, hipMemcpyDefault); },
      [&](auto exec) {
        return hipGraphExecMemcpyNodeSetParams1D(exec, node, target, valueAt(3), 4,
                                                 hipMemcpyDefault);
      });
}

TEST_F(Nodes, ACopyReadsPageableMemoryAtEachLaunch) {
  unsigned source = 1;
  add(hipGraphAddMemcpyNode1D, target, &source, 4, hipMemcpyHostToDevice);
  const Exec exec(graph);
  for (source = 5; source < 7; ++source) EXPECT_EQ(outcomeOf(exec), source);
}

TEST_F(Nodes, BoxCopy) {
  std::array<hipMemcpy3DParms, 4> from{};
  for (size_t row = 0; row < from.size(); ++row) {
    from[row] = {nullptr,           {0, row, 0}, {values.data(), 4, 4, kWords}, nullptr, {},
                 {target, 4, 4, 1}, {4, 1, 1},   hipMemcpyDeviceToDevice};
  }
  add(hipGraphAddMemcpyNode, &from[1]);
  expectChanges([&] { return hipGraphMemcpyNodeSetParams(node, &from[2]); },
                [&](auto exec) { return hipGraphExecMemcpyNodeSetParams(exec, node, &from[3]); });
  EXPECT_EQ(propertyOf(hipGraphMemcpyNodeGetParams, node).srcPos.y, 2U);
}

TEST_F(Nodes, DriverStyleCopy) {
  std::array<HIP_MEMCPY3D, 4> from{};
  for (size_t row = 0; row < from.size(); ++row) {
    from[row] = {0, row, 0, 0, hipMemoryTypeDevice, nullptr, values.data(), nullptr, 4, kWords,
                 0, 0,   0, 0, hipMemoryTypeDevice, nullptr, target,        nullptr, 4, 1,
                 4, 1,   1};
  }
  hipCtx_t context = resultOf(hipCtxGetCurrent);
  add(hipDrvGraphAddMemcpyNode, &from[1], context);
  expectChanges(
      [&] { return hipDrvGraphMemcpyNodeSetParams(node, &from[2]); },
      [&](auto exec) { return hipDrvGraphExecMemcpyNodeSetParams(exec, node, &from[3], context); });
  EXPECT_EQ(propertyOf(hipDrvGraphMemcpyNodeGetParams, node).srcY, 2U);
}

TEST_F(Nodes, CopyToSymbol) {
  setCounter(0);
  outcome = [] { return nextCounter() - 1; };
  const void* const symbol = counterSymbol();
  add(hipGraphAddMemcpyNodeToSymbol, symbol, valueAt(1), 4, 0, hipMemcpyDefault);
  expectChanges(
      [&] {
        return hipGraphMemcpyNodeSetParamsToSymbol(node, symbol, valueAt(2), 4, 0,
                                                   hipMemcpyDefault);
      },
      [&](auto exec) {
        return hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, valueAt(3), 4, 0,
                                                       hipMemcpyDefault);
      });
}

TEST_F(Nodes, CopyFromSymbol) {
  setCounter(0x03020100);
  const void* const symbol = counterSymbol();
  add(hipGraphAddMemcpyNodeFromSymbol, target, symbol, 1, 1, hipMemcpyDefault);
  expectChanges(
      [&] {
        return hipGraphMemcpyNodeSetParamsFromSymbol(node, target, symbol, 1, 2, hipMemcpyDefault);
      },
      [&](auto exec) {
        return hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, target, symbol, 1, 3,
                                                         hipMemcpyDefault);
      });
}

class FillNodes : public Nodes {
 protected:
  const hipMemsetParams* fillWith(unsigned value) {
    return &(parameters = {target, 4, 1, 0, value, kWords});
  }
  hipMemsetParams parameters{};
};

TEST_F(FillNodes, RuntimeStyle) {
  add(hipGraphAddMemsetNode, fillWith(1));
  expectChanges(
      [&] { return hipGraphMemsetNodeSetParams(node, fillWith(2)); },
      [&](auto exec) { return hipGraphExecMemsetNodeSetParams(exec, node, fillWith(3)); });
  EXPECT_EQ(propertyOf(hipGraphMemsetNodeGetParams, node).value, 2U);
}

TEST_F(FillNodes, DriverStyle) {
  hipCtx_t context = resultOf(hipCtxGetCurrent);
  add(hipDrvGraphAddMemsetNode, fillWith(1), context);
  expectChanges([&] { return hipGraphMemsetNodeSetParams(node, fillWith(2)); },
                [&](auto exec) {
                  return hipDrvGraphExecMemsetNodeSetParams(exec, node, fillWith(3), context);
                });
}

TEST_F(FillNodes, ThroughTheFormForAllKinds) {
  hipGraphNodeParams any{};
  any.type = hipGraphNodeTypeMemset;
  const auto with = [&](unsigned value) {
    any.memset = *fillWith(value);
    return &any;
  };
  add(hipGraphAddNode, with(1));
  expectChanges([&] { return hipGraphNodeSetParams(node, with(2)); },
                [&](auto exec) { return hipGraphExecNodeSetParams(exec, node, with(3)); });
  any.type = hipGraphNodeTypeEmpty;
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGraphNodeSetParams(node, &any));
}

TEST_F(Nodes, Host) {
  static uintptr_t seen = 0;
  outcome = [] { return seen; };
  std::array<hipHostNodeParams, 4> with{};
  for (uintptr_t value = 0; value < with.size(); ++value) {
    with[value] = {[](void* data) { seen = reinterpret_cast<uintptr_t>(data); },
                   reinterpret_cast<void*>(value)};
  }
  add(hipGraphAddHostNode, &with[1]);
  expectChanges([&] { return hipGraphHostNodeSetParams(node, &with[2]); },
                [&](auto exec) { return hipGraphExecHostNodeSetParams(exec, node, &with[3]); });
  EXPECT_EQ(propertyOf(hipGraphHostNodeGetParams, node).userData, with[2].userData);
}

TEST_F(Nodes, BatchOfValues) {
  hipStreamBatchMemOpParams write{};
  hipBatchMemOpNodeParams batch{resultOf(hipCtxGetCurrent), 1, &write, 0};
  const auto with = [&](unsigned value) {
    write.writeValue = {hipStreamMemOpWriteValue32, target, {value}, 0, nullptr};
    return &batch;
  };
  add(hipGraphAddBatchMemOpNode, with(1));
  expectChanges(
      [&] { return hipGraphBatchMemOpNodeSetParams(node, with(2)); },
      [&](auto exec) { return hipGraphExecBatchMemOpNodeSetParams(exec, node, with(3)); });
  EXPECT_EQ(propertyOf(hipGraphBatchMemOpNodeGetParams, node).paramArray->writeValue.value, 2U);
}

TEST_F(Nodes, EventRecord) {
  const std::array<Event, 3> events;
  add(hipGraphAddEventRecordNode, events[0]);
  EXPECT_HIP(hipGraphEventRecordNodeSetEvent(node, events[1]));
  EXPECT_EQ(propertyOf(hipGraphEventRecordNodeGetEvent, node), events[1]);
  const Exec exec(graph);
  EXPECT_HIP(hipGraphExecEventRecordNodeSetEvent(exec, node, events[2]));
  const Hold hold(nullptr);
  EXPECT_HIP(hipGraphLaunch(exec, nullptr));
  EXPECT_HIP(hipEventQuery(events[1]));
  EXPECT_EQ(hipEventQuery(events[2]), hipErrorNotReady);
}

TEST_F(Nodes, EventWait) {
  const Stream held(hipStreamNonBlocking);
  const Event unused;
  const Event pending;
  add(hipGraphAddEventWaitNode, pending);
  EXPECT_HIP(hipGraphEventWaitNodeSetEvent(node, unused));
  EXPECT_EQ(propertyOf(hipGraphEventWaitNodeGetEvent, node), unused);
  const Exec exec(graph);
  const Hold hold(held);
  EXPECT_HIP(hipEventRecord(pending, held));
  exec.run();
  EXPECT_HIP(hipGraphExecEventWaitNodeSetEvent(exec, node, pending));
  EXPECT_HIP(hipGraphLaunch(exec, nullptr));
  EXPECT_EQ(hipStreamQuery(nullptr), hipErrorNotReady);
}

class MemoryNodes : public Nodes {
 protected:
  MemoryNodes() {
    parameters.poolProps.allocType = hipMemAllocationTypePinned;
    parameters.poolProps.location = {hipMemLocationTypeDevice, 0};
    parameters.bytesize = kBytes;
    hipGraphNode_t allocation = add(hipGraphAddMemAllocNode, &parameters);
    const hipMemsetParams fill{parameters.dptr, 4, 1, 0, 7, kWords};
    node = resultOf(hipGraphAddMemsetNode, graph, &allocation, 1, &fill);
    EXPECT_EQ(propertyOf(hipGraphMemAllocNodeGetParams, allocation).dptr, parameters.dptr);
  }
  static uint64_t amount(hipGraphMemAttributeType attribute) {
    uint64_t bytes = 0;
    check(hipDeviceGetGraphMemAttribute(0, attribute, &bytes));
    return bytes;
  }

  hipMemAllocNodeParams parameters{};
};

TEST_F(MemoryNodes, MemoryThatAGraphFreesServesEachLaunch) {
  node = resultOf(hipGraphAddMemcpyNode1D, graph, &node, 1, target, parameters.dptr, kBytes,
                  hipMemcpyDefault);
  node = resultOf(hipGraphAddMemFreeNode, graph, &node, 1, parameters.dptr);
  void* freed = nullptr;
  EXPECT_HIP(hipGraphMemFreeNodeGetParams(node, &freed));
  EXPECT_EQ(freed, parameters.dptr);
  const Exec exec(graph);
  EXPECT_EQ(outcomeOf(exec), 7U);
  EXPECT_EQ(outcomeOf(exec), 7U);
  EXPECT_EQ(amount(hipGraphMemAttrUsedMemCurrent), 0U);
  EXPECT_GE(amount(hipGraphMemAttrUsedMemHigh), kBytes);
  uint64_t zero = 0;
  EXPECT_HIP(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &zero));
  EXPECT_EQ(amount(hipGraphMemAttrUsedMemHigh), 0U);
}

TEST_F(MemoryNodes, OtherMemoryMustBeFreedBeforeTheNextLaunch) {
  const Exec exec(graph);
  exec.run();
  EXPECT_EQ(wordsAt(parameters.dptr), all(7));
  EXPECT_HIP_ERROR(hipErrorInvalidValue, hipGraphLaunch(exec, nullptr));
  const Graph freeing;
  resultOf(hipDrvGraphAddMemFreeNode, freeing, nullptr, 0, parameters.dptr);
  Exec(freeing).run();
  exec.run();
  EXPECT_HIP(hipDeviceGraphMemTrim(0));
  EXPECT_EQ(wordsAt(parameters.dptr), all(7));
  EXPECT_HIP(hipFree(parameters.dptr));
}

TEST_F(MemoryNodes, ALaunchCanFreeThatOfThePreviousOne) {
  const Exec exec(graph, hipGraphInstantiateFlagAutoFreeOnLaunch);
  exec.run();
  exec.run();
  EXPECT_EQ(amount(hipGraphMemAttrUsedMemCurrent), kBytes);
  EXPECT_HIP(hipFreeAsync(parameters.dptr, nullptr));
}

}  // namespace
}  // namespace hipspire::test
