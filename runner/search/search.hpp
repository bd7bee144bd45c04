// Proposes which configuration to try next. It knows nothing of devices, so it can be replayed on
// recorded times. docs/tuning.md gives the method.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

namespace runner {

/// For each axis, the position of a value.
using Configuration = std::vector<std::uint32_t>;

struct Space {
    /// Each axis's values, with NaN for one that is no number.
    std::vector<std::vector<double>> axes;
    std::vector<Configuration> configurations;
};

class Search {
public:
    /// `space` outlives it. With a budget for all of it, it needs no model. `first` is tried first.
    Search(const Space& space, std::uint64_t budget, std::uint64_t seed,
           std::optional<std::size_t> first = std::nullopt);

    /// A position in the space; nothing once the budget is spent. It may run ahead of the results.
    std::optional<std::size_t> propose();
    /// In the order of the proposals. Nothing stands for a failure.
    void report(std::optional<double> time);

private:
    [[nodiscard]] std::size_t most_promising() const;
    /// Conditions the model on this configuration, which takes no result yet.
    void condition_on(std::size_t chosen);
    [[nodiscard]] std::vector<double> weights(double& best) const;

    const Space* space_;
    std::uint64_t budget_;
    std::vector<std::size_t> shuffled_;
    std::vector<bool> taken_;
    std::vector<std::size_t> proposed_;
    std::vector<double> times_;
    /// Row k is how each configuration goes with proposal k, less what the earlier ones explain:
    /// the Cholesky factor of their covariance, solved against all of the space.
    std::vector<std::vector<float>> rows_;
    std::vector<double> pivots_;
    std::vector<float> variances_;
};

}  // namespace runner
