// Standard headers that programs use without including them, because ROCm's or CUDA's headers do.
// They would double the time of a small compilation, so the driver adds them only when one is
// missed.
#ifndef HIPSPIRE_DETAIL_IMPLIED_HEADERS_H
#define HIPSPIRE_DETAIL_IMPLIED_HEADERS_H

#include <algorithm>
#include <array>
#include <chrono>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>

#endif
