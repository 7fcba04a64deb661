// Loaders up to 1.25 drop a driver that lacks one of these, though the tables may stay empty.

#define EMPTY(prefix, Group)                                                                    \
  extern "C" [[gnu::visibility("default")]] int prefix##Get##Group##ProcAddrTable(int, void*) { \
    return 0;                                                                                   \
  }

// clang-format off
EMPTY(ze, Image) EMPTY(ze, PhysicalMem) EMPTY(ze, Sampler) EMPTY(ze, VirtualMem)

EMPTY(zet, Device) EMPTY(zet, Context) EMPTY(zet, CommandList) EMPTY(zet, Kernel)
EMPTY(zet, Module) EMPTY(zet, Debug) EMPTY(zet, Metric) EMPTY(zet, MetricGroup)
EMPTY(zet, MetricQuery) EMPTY(zet, MetricQueryPool) EMPTY(zet, MetricStreamer) EMPTY(zet, TracerExp)

EMPTY(zes, Driver) EMPTY(zes, Device) EMPTY(zes, Diagnostics) EMPTY(zes, Engine)
EMPTY(zes, FabricPort) EMPTY(zes, Fan) EMPTY(zes, Firmware) EMPTY(zes, Frequency) EMPTY(zes, Led)
EMPTY(zes, Memory) EMPTY(zes, PerformanceFactor) EMPTY(zes, Power) EMPTY(zes, Psu) EMPTY(zes, Ras)
EMPTY(zes, Scheduler) EMPTY(zes, Standby) EMPTY(zes, Temperature)
    // clang-format on
