#include "backend/cuda/sampler.h"

#include <bit>

namespace hipspire::backend::cuda {
namespace {

class TextureObject final : public Sampler {
 public:
  TextureObject(const Context& context, TextureHandle object)
      : context_(context), object_(std::move(object)) {}
  ~TextureObject() override { context_.enter(); }

  uint64_t handle() const override { return object_.get(); }

 private:
  const Context& context_;
  TextureHandle object_;
};

/// The CUarray_format.
unsigned formatOf(const Sampler::Description& texture) {
  using enum Sampler::Description::Channel;
  if (texture.channel == Float) return texture.channelBytes == 2 ? 0x10 : 0x20;
  return (texture.channel == Signed ? 0x08 : 0x01) + std::countr_zero(texture.channelBytes);
}

}  // namespace

std::unique_ptr<Sampler> createSampler(const Context& context,
                                       const Sampler::Description& texture) {
  constexpr unsigned kReadAsInteger = 1;
  constexpr unsigned kNormalizedCoordinates = 2;
  const bool readsIntegers =
      texture.channel != Sampler::Description::Channel::Float && !texture.normalizesValues;
  const PitchedResource resource{.base = texture.base,
                                 .format = formatOf(texture),
                                 .channels = texture.channels,
                                 .width = texture.width,
                                 .height = texture.height,
                                 .pitch = texture.rowBytes};
  // The driver numbers the address modes as we do.
  const Sampling sampling{.addressModes = {static_cast<unsigned>(texture.address[0]),
                                           static_cast<unsigned>(texture.address[1])},
                          .filterMode = texture.filters,
                          .flags = (readsIntegers ? kReadAsInteger : 0) |
                                   (texture.normalizesCoordinates ? kNormalizedCoordinates : 0)};
  TextureHandle object;
  const Result result =
      context.enter().TexObjectCreate(object.receive(), &resource, &sampling, nullptr);
  if (result == Result::InvalidValue) return nullptr;  // the units have limits and need alignment
  check(result, "create a texture");
  return std::make_unique<TextureObject>(context, std::move(object));
}

}  // namespace hipspire::backend::cuda
