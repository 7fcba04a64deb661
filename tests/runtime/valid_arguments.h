// A valid argument for each parameter in the table of functions.
#pragma once

#include <array>
#include <cstring>
#include <deque>
#include <memory>
#include <span>

#include "runtime/fixtures.h"

namespace hipspire::test {

/// The bytes of an argument of any type.
struct Argument {
  Argument() = default;
  template <typename T>
  Argument(T value) {
    static_assert(sizeof value <= sizeof bytes);      // NOLINT(bugprone-sizeof-expression)
    std::memcpy(bytes.data(), &value, sizeof value);  // NOLINT(bugprone-sizeof-expression)
  }
  template <typename T>
  T as() const {
    return *reinterpret_cast<const T*>(bytes.data());
  }

  alignas(8) std::array<std::byte, 64> bytes{};
};

/// Whether a parameter, written as "function/type name", fits one of the shell patterns.
bool matchesAny(const std::string& parameter, std::span<const char* const> patterns);

/// Makes the arguments of one call, so that they fit together, and owns what they name.
class Scene {
 public:
  explicit Scene(std::string function) : function_(std::move(function)) {}
  ~Scene() { destroyObjects(); }
  Scene(const Scene&) = delete;

  /// For a parameter written as "function/type name".
  Argument argumentFor(const std::string& parameter);
  /// Destroys what HIP made, but not the host's structures. False if there was nothing.
  bool destroyObjects();

 private:
  struct Rule;
  static std::span<const Rule> rules();

  bool isAbout(const char* word) const { return function_.find(word) != std::string::npos; }
  template <typename T>
  T* stored(T value) {
    return static_cast<T*>(storage_.emplace_back(std::make_shared<T>(value)).get());
  }
  template <typename Handle>
  Handle owned(Handle handle, hipError_t (*destroy)(Handle)) {
    cleanups_.emplace_front([=] { consumed(destroy(handle)); });
    return handle;
  }

  void* zeroes();
  void* deviceMemory();
  void* managedMemory();
  void* hostMemory();
  hipStream_t stream();
  hipEvent_t event();
  hipArray_t array();
  hipModule_t module();
  hipTextureObject_t texture();
  hipUserObject_t userObject();
  hipGraph_t newGraph();
  hipGraph_t graph();
  hipGraphNode_t node();
  hipGraphNode_t addNode();
  hipGraphNode_t* edgeEnd();
  void* graphMemory();
  void** kernelArguments();
  hipResourceDesc* resource();
  hipKernelNodeParams* kernelNode();
  hipMemcpy3DParms* copy();
  hipMemsetParams* fill();
  hipBatchMemOpNodeParams* batch();
  hipMemAllocNodeParams* allocation();

  std::string function_;
  std::vector<std::shared_ptr<void>> storage_;
  std::deque<std::function<void()>> cleanups_;
  hipGraph_t graph_ = nullptr;
  hipGraphNode_t node_ = nullptr;
  hipGraphNode_t* edge_ = nullptr;
};

}  // namespace hipspire::test
