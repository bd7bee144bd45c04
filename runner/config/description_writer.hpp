// A description as the values that its YAML has.
#pragma once

#include "json/json.hpp"
#include "model/description.hpp"

namespace runner {

/// How to write the path of a file. A folder that comes out empty is left out.
using PathText = std::function<std::string(const std::string&)>;

Json description_tree(const Description& description, const PathText& path_text);

}  // namespace runner
