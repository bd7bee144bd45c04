// One phase of one case, held against its accepted level. docs/history.md gives the method.
#pragma once

#include "judge/history.hpp"

namespace runner {

/// What `runner accept` last said of a case.
struct LastAcceptance {
    std::size_t nights = 0;  ///< How many of the table's came before it.
    const std::map<std::string, double>* levels_ns = nullptr;
};

/// Adds to the verdict all that it has to say of this phase. `threshold` is a logarithm.
void judge_phase_history(const TimeSeries& series, const NightTable& table,
                         LastAcceptance acceptance, double threshold, bool passes_now,
                         HistoryVerdict& verdict);

}  // namespace runner
