#include "state.h"

// Zero on a device that has no such counter.
extern "C" __device__ long long __hipspire_clock_cycles();
extern "C" __device__ long long __hipspire_clock_nanoseconds();

/// Where there is no counter, time passes by being read: a loop that waits for the clock ends after
/// about as long as it asked for, and a later reading is always larger.
extern "C" __device__ long long __hipspire_clock() {
  constexpr uint64_t kCyclesOfAnAtomic = 32;
  if (const long long cycles = __hipspire_clock_cycles()) return cycles;
  return static_cast<long long>(__atomic_add_fetch(&hipspire::portable::deviceState().ticks,
                                                   kCyclesOfAnAtomic, __ATOMIC_RELAXED));
}

/// PTX's %globaltimer.
extern "C" __device__ long long __hipspire_timer() {
  const long long nanoseconds = __hipspire_clock_nanoseconds();
  return nanoseconds != 0 ? nanoseconds : __hipspire_clock();
}
