// Measures cases in turns, and judges each against the first.
#pragma once

#include "experiments/experiment.hpp"

namespace runner {

class VersusExperiment : public Experiment {
public:
    /// `effort` scales the time that it takes, and `most_seconds` ends it sooner.
    explicit VersusExperiment(double threshold, double share = 1, double limit_s = HUGE_VAL)
        : threshold_percent{threshold}, effort{share}, most_seconds{limit_s} {}

    [[nodiscard]] std::vector<Measured> run(const Cases& cases, Workers& workers) const override;

    double threshold_percent;
    double effort;
    double most_seconds;
};

}  // namespace runner
