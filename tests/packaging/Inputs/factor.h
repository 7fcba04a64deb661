#pragma once

constexpr int kFactor = 6;
