#pragma once

#include <memory>

#include "core/base/handles.h"
#include "core/memory/allocation.h"
#include "core/texture/texture_layout.h"

namespace hipspire::core {

/// A texture or surface object. Programs know it by the device address of its TextureDescriptor, so
/// that it is a plain value to kernels. It does not own the memory that it reads.
class Texture : public HasHandle<Texture, void*> {
 public:
  static constexpr const char* kNoun = "texture or surface object";

  using Description = TextureDescription;

  /// Returns the object, which lasts until it is destroyed or the device is reset.
  static void* create(Context& context, const Description& description);
  static void destroy(const void* object);
  static Description describe(const void* object);

  Texture(Context& context, const Description& description, size_t bytes);
  ~Texture();

 private:
  Description description_;
  InternalMemory memory_;
  std::vector<std::unique_ptr<backend::Sampler>> samplers_;
};

}  // namespace hipspire::core
