// One screen on a search.
#pragma once

#include "model/record.hpp"
#include "report/columns.hpp"

namespace runner {

/// "" for a case that was not tuned.
std::string tuning_text(const Record& record, const Style& style);

}  // namespace runner
