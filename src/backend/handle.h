#pragma once

#include <utility>

namespace hipspire::backend {

/// The one owner of a driver's handle. It destroys the handle unless that is only borrowed.
template <typename Native, void (*destroy)(Native)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Native owned) : native_(owned) {}

  static Handle borrow(Native native) {
    Handle handle(native);
    handle.borrowed_ = true;
    return handle;
  }

  Handle(Handle&& other) noexcept
      : native_(std::exchange(other.native_, Native{})), borrowed_(other.borrowed_) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(native_, other.native_);
    std::swap(borrowed_, other.borrowed_);
    return *this;
  }
  ~Handle() {
    if (native_ != Native{} && !borrowed_) destroy(native_);
  }

  Native get() const { return native_; }
  explicit operator bool() const { return native_ != Native{}; }

  /// Where a driver call stores a new handle, which this then owns.
  Native* receive() {
    *this = Handle();
    return &native_;
  }

 private:
  Native native_{};
  bool borrowed_ = false;
};

}  // namespace hipspire::backend
