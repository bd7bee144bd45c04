// A judged history, for a terminal or a mail, and for programs.
#pragma once

#include "judge/history.hpp"
#include "judge/judgement.hpp"
#include "report/columns.hpp"

namespace runner {

/// What is wrong, and what may be. `folder` is the history's, for the command that accepts it.
std::string findings_text(const HistoryVerdict& history, const std::string& folder,
                          const Style& style);

/// Its verdict comes first.
std::string history_text(const HistoryVerdict& history, const std::string& folder,
                         const Style& style);

Json history_json(const HistoryVerdict& history);

}  // namespace runner
