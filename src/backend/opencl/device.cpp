#include "backend/opencl/device.h"

#include "backend/opencl/kernel.h"
#include "backend/opencl/queue.h"

namespace hipspire::backend::opencl {

Context::Context(ContextHandle handle, cl_platform_id platform, Strategy strategy)
    : handle_(std::move(handle)) {
  if (strategy == Strategy::Usm) {
    memory_ = makeUsmMemory(platform, get());
  } else if (strategy == Strategy::BufferAddress) {
    memory_ = makeBufferMemory(platform, get());
  } else {
    memory_ = makeSvmMemory(get(), strategy);
  }
}

Device::Device(const Description& description, std::shared_ptr<Context> context)
    : description_(description), context_(std::move(context)) {}

void* Device::allocate(MemoryKind kind, size_t bytes) {
  if (kind == MemoryKind::Shared && !info().sharedMemory) {
    throw Error(Failure::NotSupported, info().name, " cannot share memory with the host through ",
                nameOf(*description_.strategy));
  }
  // The heap may promise more than the machine has, and leave the failure to a later access.
  if (kind != MemoryKind::Host && bytes > info().globalMemoryBytes) {
    throw Error(Failure::OutOfMemory, info().name, " has less than ", bytes, " bytes");
  }
  return memory().allocate(id(), kind, bytes);
}

void Device::release(MemoryKind /*kind*/, void* address) { memory().release(address); }

std::unique_ptr<backend::Queue> Device::createQueue(int priority) {
  // Profiling cannot be turned on later, and any event may be asked for its time.
  std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  if (priority < 0 && info().highestPriority < 0) {
    properties.insert(properties.end(), {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR});
  }
  properties.push_back(0);
  QueueHandle queue(create("create a queue", cl().CreateCommandQueueWithProperties, context(), id(),
                           properties.data()));
  return std::make_unique<Queue>(*this, std::move(queue));
}

std::unique_ptr<backend::Kernel> Device::build(const Program& program) {
  return std::make_unique<Kernel>(*this, program);
}

void* Device::registerHostMemory(void* address, size_t /*bytes*/) {
  return info().systemMemory ? address : nullptr;
}

bool Device::canReach(backend::Device& peer) {
  const auto* other = dynamic_cast<Device*>(&peer);
  return other != nullptr && info().systemMemory && other->info().systemMemory;
}

}  // namespace hipspire::backend::opencl
