#include "runtime/valid_arguments.h"

#include <fnmatch.h>

#include <algorithm>

#include "support/files.h"

namespace hipspire::test {
namespace {

constexpr size_t kSize = 4;
constexpr hipMemLocation kLocation{hipMemLocationTypeDevice, 0};
constexpr hipMemPoolProps kPool{hipMemAllocationTypePinned, {}, kLocation, nullptr, 0, {}};
constexpr hipChannelFormatDesc kFormat{32, 0, 0, 0, hipChannelFormatKindFloat};
constexpr hipExtent kExtent{kSize, kSize, kSize};
constexpr hipHostFn_t kNothing = [](void*) {};
constexpr hipHostNodeParams kHostNode{kNothing, nullptr};

const char* moduleImage() {
  static const std::string image = readFile(Module::path());
  return image.data();
}

}  // namespace

bool matchesAny(const std::string& parameter, std::span<const char* const> patterns) {
  return std::ranges::any_of(
      patterns, [&](const char* pattern) { return fnmatch(pattern, parameter.c_str(), 0) == 0; });
}

struct Scene::Rule {
  std::vector<const char*> patterns;
  Argument (*make)(Scene&);
};

#define GIVES(...) []([[maybe_unused]] Scene& s) -> Argument { return __VA_ARGS__; }

// The first rule that fits counts. In a pattern, "?" stands for the star of a pointer.
std::span<const Scene::Rule> Scene::rules() {
  // clang-format off
  static const Rule all[] = {
      // Handles
      {{"*/hipStream_t *"}, GIVES(s.stream())},
      {{"*/hipEvent_t *"}, GIVES(s.event())},
      {{"*/hipCtx_t *"}, GIVES(resultOf(hipCtxGetCurrent))},
      {{"*/hipArray_t *", "*/hipArray_const_t *"}, GIVES(s.array())},
      {{"*/hipMipmappedArray_t *", "*/hipMipmappedArray_const_t *"},
       GIVES(s.owned(resultOf(hipMallocMipmappedArray, &kFormat, kExtent, 2, 0),
                     hipFreeMipmappedArray))},
      {{"*/hipMemPool_t *"}, GIVES(s.owned(resultOf(hipMemPoolCreate, &kPool), hipMemPoolDestroy))},
      {{"*/hipModule_t *"}, GIVES(s.module())},
      {{"*/hipFunction_t *"}, GIVES(resultOf(hipModuleGetFunction, s.module(), "scaleAndBias"))},
      {{"*/hipLinkState_t *"}, [](Scene& s) -> Argument {
         hipLinkState_t state = nullptr;
         check(hipLinkCreate(0, nullptr, nullptr, &state));
         return s.owned(state, hipLinkDestroy);
       }},
      {{"*/hipTextureObject_t *"}, GIVES(s.texture())},
      {{"*/hipSurfaceObject_t *"},
       GIVES(s.owned(resultOf(hipCreateSurfaceObject, s.resource()), hipDestroySurfaceObject))},
      {{"*/hipUserObject_t *"}, GIVES(s.userObject())},
      {{"*/hipGraph_t childGraph"}, GIVES(s.newGraph())},
      {{"*/hipGraph_t clonedGraph"},
       GIVES(s.owned(resultOf(hipGraphClone, s.graph()), hipGraphDestroy))},
      {{"*/hipGraph_t *"}, GIVES(s.graph())},
      {{"*/hipGraphNode_t *"}, GIVES(s.node())},
      {{"*/hipGraphExec_t *"},
       GIVES(s.node(), s.owned(resultOf(hipGraphInstantiateWithFlags, s.graph(), 0),
                               hipGraphExecDestroy))},
      {{"*/const hipGraphNode_t? dependencies"}, GIVES(s.stored(s.node()))},
      {{"hipStreamUpdateCaptureDependencies/hipGraphNode_t? *"}, GIVES(s.stored(s.node()))},
      {{"*/const hipGraphNode_t? from"}, GIVES(s.edgeEnd())},
      {{"*/const hipGraphNode_t? to"}, GIVES(s.edgeEnd() + 1)},

      // Kernels, variables and modules
      {{"*/const void? func", "*/const void? function", "*/const void? kernel", "*/* fPtr",
        "*/* hostFunction", "*/* symbolPtr"}, GIVES(affine)},
      {{"*/const void? symbol"}, GIVES(counterSymbol())},
      {{"*/void?? args", "*/void?? kernelParams", "*/void?? params"}, GIVES(s.kernelArguments())},
      {{"*/void?? extra", "*/* dependencyData"}, GIVES(nullptr)},
      {{"*/hipHostFn_t *"}, GIVES(kNothing)},
      {{"*/hipStreamCallback_t *"}, GIVES(+[](hipStream_t, hipError_t, void*) {})},
      {{"*/* image"}, GIVES(moduleImage())},
      {{"hipGraphDebugDotPrint/* path"}, GIVES("/dev/null")},
      {{"*/* path"}, GIVES(s.stored(Module::path())->c_str())},
      {{"hipModuleGetGlobal/* name"}, GIVES("bias")},
      {{"hipModuleGetFunction/* name"}, GIVES("scaleAndBias")},
      {{"hipGetProcAddress/* symbol"}, GIVES("hipInit")},
      {{"*/const char? pciBusId"}, [](Scene& s) -> Argument {
         auto* const id = static_cast<char*>(s.zeroes());
         check(hipDeviceGetPCIBusId(id, 16, 0));
         return id;
       }},

      // Memory
      {{"hipUserObjectCreate/* pointer", "hipGraphMemFreeNodeGetParams/* pointer",
        "hipHostRegister/* hostPtr", "*HtoD*/* src", "*toH*/* dst"}, GIVES(s.hostMemory())},
      {{"hip*Host*/void? pointer", "*/* hostPtr", "*/* hstPtr"},
       GIVES(s.isAbout("Unregister") ? s.hostMemory()
             : s.owned(resultOf<void*, size_t>(hipMallocHost, kBytes), hipHostFree))},
      {{"hipMemPrefetch*/* pointer", "hipMemAdvise/* pointer", "hipMemRange*/* pointer",
        "hipStreamAttach*/* pointer"}, GIVES(s.managedMemory())},
      {{"*MemFreeNode/* pointer"}, GIVES(s.graphMemory())},
      {{"*/hipDeviceptr_t *", "*void? pointer", "*void? dst", "*void? src"},
       GIVES(s.deviceMemory())},
      {{"*/hipPitchedPtr *"}, GIVES(hipPitchedPtr{s.deviceMemory(), kSize, kSize, kSize})},

      // Structures
      {{"*/const hipChannelFormatDesc? *"}, GIVES(&kFormat)},
      {{"*/hipExtent *"}, GIVES(kExtent)},
      {{"*/dim3 *"}, GIVES(dim3())},
      {{"*HIP_ARRAY_DESCRIPTOR? *"},
       GIVES(s.stored(HIP_ARRAY_DESCRIPTOR{1, 1, HIP_AD_FORMAT_FLOAT, 1}))},
      {{"*HIP_ARRAY3D_DESCRIPTOR? *"},
       GIVES(s.stored(HIP_ARRAY3D_DESCRIPTOR{1, 1, 1, HIP_AD_FORMAT_FLOAT, 1, 0}))},
      {{"*/const hipMemPoolProps? *"}, GIVES(&kPool)},
      {{"*/hipMemLocation? *"}, GIVES(s.stored(kLocation))},
      {{"*/const hipMemAccessDesc? *"},
       GIVES(s.stored(hipMemAccessDesc{kLocation, hipMemAccessFlagsProtReadWrite}))},
      {{"*/hipPointer_attribute? *"}, GIVES(s.stored(HIP_POINTER_ATTRIBUTE_RANGE_SIZE))},
      {{"*/hipMemRangeAttribute? *"}, GIVES(s.stored(hipMemRangeAttributeReadMostly))},
      {{"*/* dataSizes"}, GIVES(s.stored(kSize))},
      {{"*/void?? data"}, GIVES(s.stored(s.zeroes()))},
      {{"*/const hipResourceDesc? *"}, GIVES(s.resource())},
      {{"*/const HIP_RESOURCE_DESC? *"},
       GIVES(s.stored(HIP_RESOURCE_DESC{HIP_RESOURCE_TYPE_ARRAY, {.array = {s.array()}}, 0}))},
      {{"*/const * resViewDesc"}, GIVES(nullptr)},
      {{"*/const hipLaunchConfig_t? *"},
       GIVES(s.stored(hipLaunchConfig_t{1, 1, 0, s.stream(), nullptr, 0}))},
      {{"*/const HIP_LAUNCH_CONFIG? *"},
       GIVES(s.stored(HIP_LAUNCH_CONFIG{1, 1, 1, 1, 1, 1, 0, s.stream(), nullptr, 0}))},
      {{"*/hipLaunchParams? *"},
       GIVES(s.stored(hipLaunchParams{reinterpret_cast<void*>(affine), 1, 1, s.kernelArguments(), 0,
                                      s.stream()}))},
      {{"*Get*/*[*] *"}, GIVES(s.zeroes())},
      {{"*/const hip_Memcpy2D? *"},
       GIVES(s.stored(hip_Memcpy2D{0, 0, hipMemoryTypeDevice, nullptr, s.deviceMemory(), nullptr, 1,
                                   0, 0, hipMemoryTypeArray, nullptr, nullptr, s.array(), 0,
                                   1, 1}))},
      {{"*/const HIP_MEMCPY3D? *"},
       GIVES(s.stored(HIP_MEMCPY3D{
           0, 0, 0, 0, hipMemoryTypeDevice, nullptr, s.deviceMemory(), nullptr, 1, 1,
           0, 0, 0, 0, hipMemoryTypeArray, nullptr, nullptr, s.array(), 0, 0, 1, 1, 1}))},
      {{"*hipMemcpy3DParms? *"}, GIVES(s.copy())},
      {{"*hipMemsetParams? *"}, GIVES(s.fill())},
      {{"*hipKernelNodeParams? *"}, GIVES(s.kernelNode())},
      {{"*hipHostNodeParams? *"}, GIVES(&kHostNode)},
      {{"*hipBatchMemOpNodeParams? *"}, GIVES(s.batch())},
      {{"*hipStreamBatchMemOpParams? *"}, GIVES(s.batch()->paramArray)},
      {{"*hipMemAllocNodeParams? *"}, GIVES(s.allocation())},
      {{"*hipGraphNodeParams? *"}, [](Scene& s) -> Argument {
         hipGraphNodeParams any{};
         any.type = hipGraphNodeTypeMemset;
         any.memset = *s.fill();
         return s.stored(any);
       }},
      {{"*[*] *"}, GIVES(s.zeroes())},

      // Numbers
      {{"*/hipMemcpyKind *"}, GIVES(hipMemcpyDeviceToDevice)},
      {{"hipPointer*/hipPointer_attribute *"}, GIVES(HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS)},
      {{"*/hipLaunchAttributeID *"}, GIVES(hipLaunchAttributeCooperative)},
      {{"*/hipMemPoolAttr *"}, GIVES(hipMemPoolAttrReleaseThreshold)},
      {{"*/hipGraphMemAttributeType *"}, GIVES(hipGraphMemAttrUsedMemHigh)},
      {{"*/hipFuncAttribute *"}, GIVES(hipFuncAttributePreferredSharedMemoryCarveout)},
      {{"*/hipJitInputType *"}, GIVES(hipJitInputLLVMBitcode)},
      {{"hipStreamBeginCapture*/* mode"}, GIVES(hipStreamCaptureModeRelaxed)},
      {{"hipDeviceSetLimit/* value", "*/* cuMaskSize"}, GIVES(size_t{1024})},
      {{"hipSetValidDevices/* len", "*/* dependencyCount", "*/* numAttributes", "*/* numDevices",
        "*/unsigned int count", "hipMemPoolSetAccess/* count", "*/* initialRefcount", "*/* *Dim?",
        "*/* *alSize?", "*/* blockSize", "*/* height", "hipUserObjectCreate/* flags",
        "hipMallocManaged/* flags", "hipStreamAttachMemAsync/* flags", "*/hipMemoryAdvise *",
        "*/hipMemRangeAttribute *"}, GIVES(size_t{1})},
      {{"*/* len"}, GIVES(16)},
      {{"*/* *[oO]ffset*", "*/* length"}, GIVES(0)},
      {{"*/size_t *", "*/* elementSizeBytes"}, GIVES(kSize)},
      {{"*"}, GIVES(0)},
  };
  // clang-format on
  return all;
}

Argument Scene::argumentFor(const std::string& parameter) {
  const auto fits = [&](const Rule& rule) { return matchesAny(parameter, rule.patterns); };
  return std::ranges::find_if(rules(), fits)->make(*this);
}

bool Scene::destroyObjects() {
  const auto cleanups = std::exchange(cleanups_, {});
  for (const auto& cleanup : cleanups) cleanup();
  return !cleanups.empty();
}

void* Scene::zeroes() { return stored(std::array<uint64_t, 1024>{}); }

void* Scene::deviceMemory() {
  void* memory = nullptr;
  check(hipMalloc(&memory, kBytes));
  return owned(memory, hipFree);
}

void* Scene::managedMemory() {
  void* memory = nullptr;
  check(hipMallocManaged(&memory, kBytes));
  return owned(memory, hipFree);
}

/// Pageable, unless the call is to unregister it.
void* Scene::hostMemory() {
  void* const memory = zeroes();
  if (isAbout("Unregister")) check(hipHostRegister(memory, kBytes, 0));
  return isAbout("egister") ? owned(memory, hipHostUnregister) : memory;
}

hipStream_t Scene::stream() {
  hipStream_t stream = owned(resultOf(hipStreamCreate), hipStreamDestroy);
  if (isAbout("EndCapture") || isAbout("UpdateCapture")) {
    check(hipStreamBeginCaptureToGraph(stream, graph(), nullptr, nullptr, 0,
                                       hipStreamCaptureModeRelaxed));
  }
  return stream;
}

hipEvent_t Scene::event() {
  const unsigned flags = isAbout("Ipc") ? hipEventInterprocess | hipEventDisableTiming : 0;
  hipEvent_t event = owned(resultOf(hipEventCreateWithFlags, flags), hipEventDestroy);
  check(hipEventRecord(event));
  check(hipEventSynchronize(event));
  return event;
}

hipArray_t Scene::array() {
  return owned(resultOf(hipMallocArray, &kFormat, kSize, kSize, 0), hipFreeArray);
}

hipModule_t Scene::module() {
  return owned(resultOf(hipModuleLoadData, moduleImage()), hipModuleUnload);
}

hipResourceDesc* Scene::resource() {
  return stored(hipResourceDesc{hipResourceTypeArray, {.array = {array()}}});
}

hipTextureObject_t Scene::texture() {
  const hipTextureDesc sampling{};
  const hipResourceViewDesc view{hipResViewFormatFloat1, kSize, kSize, 0, 0, 0, 0, 0};
  return owned(resultOf(hipCreateTextureObject, resource(), &sampling, &view),
               hipDestroyTextureObject);
}

hipUserObject_t Scene::userObject() {
  hipUserObject_t object =
      resultOf(hipUserObjectCreate, nullptr, kNothing, 1, hipUserObjectNoDestructorSync);
  if (isAbout("GraphRelease")) check(hipGraphRetainUserObject(graph(), object));
  return owned<hipUserObject_t>(object,
                                [](hipUserObject_t ended) { return hipUserObjectRelease(ended); });
}

hipGraph_t Scene::newGraph() { return owned(resultOf(hipGraphCreate, 0), hipGraphDestroy); }

hipGraph_t Scene::graph() {
  if (graph_ == nullptr) graph_ = newGraph();
  return graph_;
}

hipGraphNode_t Scene::node() {
  if (node_ == nullptr) node_ = addNode();
  return node_;
}

/// Of the kind that the function is about.
hipGraphNode_t Scene::addNode() {
  const auto add = [&](auto function, auto parameter) {
    return resultOf(function, graph(), nullptr, 0, parameter);
  };
  if (isAbout("Kernel")) return add(hipGraphAddKernelNode, kernelNode());
  if (isAbout("Memcpy")) return add(hipGraphAddMemcpyNode, copy());
  if (isAbout("Host")) return add(hipGraphAddHostNode, &kHostNode);
  if (isAbout("Child")) return add(hipGraphAddChildGraphNode, newGraph());
  if (isAbout("EventRecord")) return add(hipGraphAddEventRecordNode, event());
  if (isAbout("EventWait")) return add(hipGraphAddEventWaitNode, event());
  if (isAbout("Batch")) return add(hipGraphAddBatchMemOpNode, batch());
  if (isAbout("MemAlloc")) return add(hipGraphAddMemAllocNode, allocation());
  if (isAbout("MemFree")) return add(hipGraphAddMemFreeNode, graphMemory());
  return add(hipGraphAddMemsetNode, fill());
}

/// The first of two nodes, which are connected if the call is to remove the edge.
hipGraphNode_t* Scene::edgeEnd() {
  if (edge_ != nullptr) return edge_;
  edge_ = stored(std::array{addNode(), addNode()})->data();
  if (isAbout("Remove")) check(hipGraphAddDependencies(graph(), edge_, edge_ + 1, 1));
  return edge_;
}

void* Scene::graphMemory() {
  hipMemAllocNodeParams* const parameters = allocation();
  resultOf(hipGraphAddMemAllocNode, graph(), nullptr, 0, parameters);
  return parameters->dptr;
}

/// For scaleAndBias if the call takes a handle of a function, else for affine. A kernel may be
/// given any pointer, so the memory does not count as an object of the scene.
void** Scene::kernelArguments() {
  const auto buffer = std::make_shared<Buffer>();
  storage_.push_back(buffer);
  void* const data = stored(buffer->data());
  if (isAbout("Module") || isAbout("Drv"))
    return stored(std::array<void*, 2>{zeroes(), data})->data();
  return stored(std::array<void*, 3>{data, zeroes(), zeroes()})->data();
}

hipKernelNodeParams* Scene::kernelNode() {
  return stored(
      hipKernelNodeParams{1, nullptr, reinterpret_cast<void*>(affine), 1, kernelArguments(), 0});
}

hipMemcpy3DParms* Scene::copy() {
  return stored(hipMemcpy3DParms{nullptr,
                                 {},
                                 {deviceMemory(), 1, 1, 1},
                                 nullptr,
                                 {},
                                 {deviceMemory(), 1, 1, 1},
                                 {1, 1, 1},
                                 hipMemcpyDeviceToDevice});
}

hipMemsetParams* Scene::fill() { return stored(hipMemsetParams{deviceMemory(), 1, 1, 1, 0, 1}); }

hipBatchMemOpNodeParams* Scene::batch() {
  hipStreamBatchMemOpParams write{};
  write.writeValue = {hipStreamMemOpWriteValue32, deviceMemory(), {0}, 0, nullptr};
  return stored(hipBatchMemOpNodeParams{resultOf(hipCtxGetCurrent), 1, stored(write), 0});
}

hipMemAllocNodeParams* Scene::allocation() {
  return stored(hipMemAllocNodeParams{kPool, nullptr, 0, kSize, nullptr});
}

}  // namespace hipspire::test
