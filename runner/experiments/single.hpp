// The plain experiment: each case alone, sampled as its settings say.
#pragma once

#include "experiments/experiment.hpp"

namespace runner {

/// Lets `runner check` see whether a verifier notices kernels that do nothing.
enum class Sabotage : std::uint8_t { none, always, after_warmup };

class SingleExperiment : public Experiment {
public:
    /// `budget_s` is the time that `iterations: auto` may take.
    explicit SingleExperiment(Sabotage sabotage = Sabotage::none, double budget_s = 1)
        : sabotage_{sabotage}, budget_s_{budget_s} {}

    [[nodiscard]] std::vector<Measured> run(const Cases& cases, Workers& workers) const override;
    [[nodiscard]] Record measure(const Case& test_case, Workers& workers) const;

private:
    [[nodiscard]] Record attempt(const Case& test_case, Workers& workers) const;

    Sabotage sabotage_;
    double budget_s_;
};

}  // namespace runner
