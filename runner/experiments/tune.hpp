// Searches a tuned case's configurations for the fastest that is correct.
#pragma once

#include "experiments/experiment.hpp"

namespace runner {

struct SearchProgress {
    std::uint64_t tried = 0;
    std::uint64_t planned = 0;
    const Trial* best = nullptr;
    bool improved = false;
};

class TuneExperiment : public Experiment {
public:
    /// It hears of each new trial, and again of one that fails after it had passed.
    using Store = std::function<void(const Trial&, const SearchProgress&)>;

    /// `earlier` are trials of this search that need not run again.
    TuneExperiment(std::vector<Trial> earlier, Store store)
        : earlier_{std::move(earlier)}, store_{std::move(store)} {}

    /// Of one case.
    [[nodiscard]] std::vector<Measured> run(const Cases& cases, Workers& workers) const override;

private:
    std::vector<Trial> earlier_;
    Store store_;
};

}  // namespace runner
