// A judged history, for a terminal or a mail, and for programs.
#pragma once

#include "compare/findings.hpp"
#include "report/columns.hpp"

namespace runner {

/// What stands wrong, and what may. `folder` is the history's, for the command that accepts it.
std::string troubles_text(const Standing& standing, const std::string& folder, const Style& style);

/// Its verdict comes first.
std::string history_text(const Standing& standing, const std::string& folder, const Style& style);

Json history_json(const Standing& standing);

}  // namespace runner
