// The one way in which a call hands work to a stream.
#pragma once

#include <memory>

#include "api/api.h"
#include "core/copy.h"
#include "core/fill.h"
#include "core/stream.h"

namespace hipspire::api {

inline std::shared_ptr<core::Stream> streamOf(hipStream_t handle) {
  return thisThread().stream(handle);
}

void submit(const core::Copy& copy, core::CallForm form, hipStream_t stream);
void submit(const core::Fill& fill, core::CallForm form, hipStream_t stream);

template <typename Work>
void submitSynchronously(const Work& work) {
  submit(work, core::CallForm::Synchronous, nullptr);
}

template <typename Work>
void submitAsynchronously(const Work& work, hipStream_t stream) {
  submit(work, core::CallForm::Asynchronous, stream);
}

/// Copies between a variable of the current device and other memory.
core::Copy copyToSymbol(const void* symbol, const void* source, size_t bytes, size_t offset,
                        hipMemcpyKind kind);
core::Copy copyFromSymbol(void* target, const void* symbol, size_t bytes, size_t offset,
                          hipMemcpyKind kind);

}  // namespace hipspire::api
