// Checks on another runtime's OpenCL handles. Each borrowed object gets a reference of our own, so
// its owner may release it at any time.
#pragma once

#include "backend/native.h"
#include "backend/opencl/api.h"

namespace hipspire::backend::opencl {

/// Throws InvalidValue unless the handles are a queue and its own context, device and platform.
void checkHandles(const NativeHandles& handles);

ContextHandle retainContext(const NativeHandles& handles);
QueueHandle retainQueue(const NativeHandles& handles);
/// Throws InvalidValue unless `native` is an event of the context. Its command is submitted.
EventHandle retainEvent(void* native, cl_context context);

}  // namespace hipspire::backend::opencl
