// `--baseline`: judges a run as it ends, and measures each suspect again before it is blamed.
#pragma once

#include "compare/comparison.hpp"

#include <functional>
#include <string>
#include <vector>

namespace runner {

class Baseline {
public:
    /// Reads the folders at once, so that a wrong name costs no night.
    Baseline(const std::vector<std::string>& folders, double threshold_percent);

    /// Cases that were left out on purpose have not vanished.
    void keep_only(const std::function<bool(const std::string& id)>& wanted);

    /// `measure_again` appends a new attempt, from a fresh worker, for each case that it is given.
    Comparison judge(
        const fs::path& folder, const std::vector<Case>& cases,
        const std::function<void(const std::vector<const Case*>&)>& measure_again) const;

private:
    std::vector<Run> runs_;
    double threshold_percent_;
};

}  // namespace runner
