#pragma once

#include <string>
#include <string_view>

namespace hipspire::driver {

/// Joins the make rules of a source's host and device passes, which can include different headers.
/// Both have the same target. Empty rules for headers, as -MP makes them, are kept.
std::string mergeDependencies(std::string_view host, std::string_view device);

}  // namespace hipspire::driver
