#pragma once

#include "backend/cuda/api.h"

namespace hipspire::backend::cuda {

/// As Device::createSampler.
std::unique_ptr<Sampler> createSampler(const Context& context, const Sampler::Description& texture);

}  // namespace hipspire::backend::cuda
