#include "core/texture/texture.h"

#include <map>
#include <mutex>

#include "core/stream/work_in_flight.h"

namespace hipspire::core {
namespace {

/// From the objects that programs hold to their handles. A reset leaves stale handles, which are
/// harmless.
class Objects {
 public:
  static Objects& instance() {
    static auto& objects = *new Objects;  // static destructors may still destroy textures
    return objects;
  }

  void add(const void* object, void* handle) {
    const std::lock_guard lock(mutex_);
    handles_[object] = handle;
  }

  void* handleOf(const void* object) {
    const std::lock_guard lock(mutex_);
    const auto found = handles_.find(object);
    return found != handles_.end() ? found->second : nullptr;
  }

  void* take(const void* object) {
    const std::lock_guard lock(mutex_);
    const auto node = handles_.extract(object);
    return node.empty() ? nullptr : node.mapped();
  }

 private:
  std::mutex mutex_;
  std::map<const void*, void*> handles_;
};

}  // namespace

Texture::Texture(Context& context, const Description& description, size_t bytes)
    : description_(description), memory_(context, bytes) {}

Texture::~Texture() {
  if (samplers_.empty()) return;
  deferFree(memory_.allocation().context(),
            std::make_shared<decltype(samplers_)>(std::move(samplers_)));
}

void* Texture::create(Context& context, const Description& description) {
  const TextureLayout layout(context, description);
  const auto texture = std::make_shared<Texture>(context, description, layout.bytes());
  std::byte* const object = texture->memory_.address();
  std::vector<uint64_t> handles(layout.slices());
  for (uint32_t slice = 0; slice < handles.size(); ++slice) {
    const auto sampled = layout.forSampler(slice);
    auto sampler = sampled ? context.driver().createSampler(*sampled) : nullptr;
    if (!sampler) continue;
    handles[slice] = sampler->handle();
    texture->samplers_.push_back(std::move(sampler));
  }
  const std::vector<std::byte> image = layout.imageAt(object, handles);
  context.runNow([&](backend::Queue& queue) { queue.copy(object, image.data(), image.size()); });
  Objects::instance().add(object, createHandle(texture, &context));
  return object;
}

void Texture::destroy(const void* object) { destroyHandle(Objects::instance().take(object)); }

Texture::Description Texture::describe(const void* object) {
  return from(Objects::instance().handleOf(object))->description_;
}

}  // namespace hipspire::core
