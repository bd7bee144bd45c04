// Slips of typing and pasting that YAML would misread, or report as something else.
#pragma once

#include "config/node.hpp"

#include <string_view>

namespace runner {

/// Refuses control characters, tabs and no-break spaces in the place of spaces, and code fences.
void refuse_slips(std::string_view text, const std::shared_ptr<const Origin>& origin);

}  // namespace runner
