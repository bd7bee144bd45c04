// YAML text to nodes.
#pragma once

#include "config/node.hpp"

namespace runner {

/// Reads one document, with `<<` merged. Refuses repeated keys and empty values. Places have line
/// numbers only if `in_file`.
NodePtr parse_yaml(const std::string& bytes, const std::shared_ptr<const Origin>& origin,
                   bool in_file = true);

/// The same, but null for a document with nothing in it.
NodePtr parse_yaml_or_nothing(const std::string& bytes, const std::shared_ptr<const Origin>& origin,
                              bool in_file = true);

}  // namespace runner
