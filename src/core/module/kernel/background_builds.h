#pragma once

#include <functional>
#include <memory>

namespace hipspire::core {

/// Work that nobody waits for. All owners take turns, so that it never has more than one core.
/// What has not begun when its owner or the process ends is dropped; what has is finished first.
class BackgroundBuilds {
 public:
  BackgroundBuilds();
  ~BackgroundBuilds();
  BackgroundBuilds(const BackgroundBuilds&) = delete;
  BackgroundBuilds& operator=(const BackgroundBuilds&) = delete;

  /// `work` must not throw. It is dropped if too much is waiting.
  void add(std::function<void()> work);

 private:
  struct Gate;
  std::shared_ptr<Gate> gate_;
};

}  // namespace hipspire::core
