// Searches a tuned case's configurations for the fastest that is correct.
#pragma once

#include "supervisor/workers.hpp"

#include <functional>

namespace runner {

struct SearchProgress {
    std::uint64_t tried = 0;
    std::uint64_t planned = 0;
    const Trial* best = nullptr;
    bool improved = false;
};

struct Tuned {
    Record record;
    Case shown;  ///< The plain case that gives this result.
};

/// `earlier` are trials of this search that need not run again. `store` hears of each new one.
Tuned tune_case(Workers& workers, const Case& which, const std::vector<Trial>& earlier,
                const std::function<void(const Trial&, const SearchProgress&)>& store);

}  // namespace runner
