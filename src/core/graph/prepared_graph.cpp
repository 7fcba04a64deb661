#include "core/graph/prepared_graph.h"

#include <algorithm>
#include <utility>

#include "core/base/context.h"
#include "core/stream/stream.h"
#include "support/log.h"

namespace hipspire::core {

PreparedGraph::PreparedGraph(Context& context) : context_(context.shared_from_this()) {}

std::function<void(backend::Queue&)> PreparedGraph::commandsOf(const Operation& operation) {
  if (const auto* copy = std::get_if<Copy>(&operation); copy && copy->isPlainCommand(*context_)) {
    return [copy](backend::Queue& queue) { copy->enqueueOn(queue); };
  }
  if (const auto* fill = std::get_if<Fill>(&operation); fill && fill->isPlainCommand(*context_)) {
    return [fill](backend::Queue& queue) { fill->enqueueOn(queue); };
  }
  const auto* const call = std::get_if<KernelCall>(&operation);
  if (call == nullptr || call->context != context_ || call->shape.cooperative) {
    needsHost_ |= !std::holds_alternative<Nothing>(operation);
    return nullptr;
  }
  LoadedKernel& kernel = call->function->on(*context_);
  kernel.code.prepare(call->shape.block);
  usesDeviceState_ |= call->function->record().usesDeviceState;
  return [call, &kernel](backend::Queue& queue) {
    const LaunchShape& shape = call->shape;
    const auto staged = kernel.code.launch(
        queue, {shape.grid, shape.block, shape.dynamicSharedBytes, call->arguments,
                kernel.moduleData, /*cooperative=*/false, /*isInGraph=*/true});
    if (staged) throw Error(Failure::NotSupported, "a kernel needs new memory for each launch");
  };
}

size_t PreparedGraph::add(const Operation* operation, std::vector<size_t> after) {
  steps_.push_back({operation != nullptr ? commandsOf(*operation) : nullptr, std::move(after)});
  return steps_.size() - 1;
}

void PreparedGraph::finish() {
  const std::vector<backend::CommandGraph::Step> steps = std::exchange(steps_, {});
  const auto commands = std::ranges::count_if(steps, [](auto& step) { return !!step.commands; });
  if (needsHost_ || commands < 2) return;
  try {
    prepared_ = context_->driver().prepare(steps);
    log::debug("the driver has prepared a graph of ", commands, " commands");
  } catch (const Error& problem) {
    // Node by node, a real fault shows where it belongs.
    log::debug("a graph will run node by node: ", problem.what());
  }
}

bool PreparedGraph::tryLaunch(Stream& stream) {
  if (!prepared_ || &stream.context() != context_.get()) return false;
  Stream::Submission submission(stream);
  if (usesDeviceState_) stream.timeline()->noteDeviceStateUse();
  prepared_->enqueue(submission.queue());
  return true;
}

}  // namespace hipspire::core
