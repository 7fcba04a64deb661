// What a test can ask of the strict driver, through dlsym.
#pragma once

#include <cstdint>

/// The exit status of a process that broke a rule or leaked.
inline constexpr int kStrictExitStatus = 70;

extern "C" {

/// How often the function, such as "zeEventCreate", has been called.
[[gnu::visibility("default")]] uint64_t strictCallCount(const char* function);

/// Makes the `number`th call from now on fail, or none if that is zero. Calls that destroy or free
/// never fail. Once a device is lost, all others do, until this is called again. Returns what was
/// left of the number given before.
[[gnu::visibility("default")]] uint64_t strictFailCall(uint64_t number, bool loseDevice);
}
