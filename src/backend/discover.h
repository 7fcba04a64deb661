// Each backend's part of discover().
#pragma once

#include "backend/backend.h"

namespace hipspire::backend {

std::vector<Platform> discoverOpenCl();
std::vector<Platform> discoverLevelZero();
std::vector<Platform> discoverCuda();

}  // namespace hipspire::backend
