#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device.h"
#include "core/monitor.h"
#include "core/selection.h"

namespace hipspire::core {

/// The process's devices. Made at first use and never destroyed: at exit it waits for the work in
/// flight and then leaves the drivers alone, whose own exit handlers run in an order that nobody
/// controls.
class Runtime {
 public:
  /// Throws, on every call, if there is no usable device.
  static Runtime& instance();

  /// False after our exit handler, and in a child forked after first use: no driver may be called.
  static bool isUsable();
  [[noreturn]] static void failAsUnusable();

  const std::string& backendName() const { return backendName_; }
  int deviceCount() const { return static_cast<int>(devices_.size()); }
  /// Throws hipErrorInvalidDevice.
  Device& device(int ordinal) const;
  std::vector<std::shared_ptr<Context>> openContexts() const;
  Monitor& monitor() { return monitor_; }

  /// Waits for all work, for at most CHIP_L0_COLLECT_EVENTS_TIMEOUT seconds over all calls.
  void drain() noexcept;

 private:
  Runtime();

  std::vector<BackendSurvey> surveys_;
  std::string backendName_;
  std::vector<std::unique_ptr<Device>> devices_;
  Monitor monitor_;
  uint64_t drainSeconds_;
  bool drainTimedOut_ = false;
};

}  // namespace hipspire::core
