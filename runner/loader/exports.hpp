// The symbols that a library offers to others.
#pragma once

#include <string>
#include <vector>

namespace runner {

std::vector<std::string> exported_symbols(const std::string& path);

}  // namespace runner
