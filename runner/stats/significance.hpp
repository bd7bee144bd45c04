// Whether a new measurement differs from earlier ones by more than they differ from each other.
#pragma once

#include <span>
#include <vector>

namespace runner {

/// What is believed of a standard deviation before the case's own runs are seen.
struct NoisePrior {
    double deviation = 0;
    double weight = 0;  ///< In degrees of freedom.
};

struct Difference {
    double estimate = 0;  ///< The new values' median less the mean of the old ones.
    double low = 0;       ///< The 95% interval.
    double high = 0;
    double p = 1;  ///< Two-sided.
};

double sample_variance(std::span<const double> values);

/// Student's test of new values against a sample, with the sample's variance and the prior's
/// averaged by their degrees of freedom.
Difference test_new_values(std::span<const double> old, const std::vector<double>& values,
                           NoisePrior prior);

/// Holm's correction: each p-value as it stands once all of them are counted.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

/// The deviation of a normal distribution with the values' median absolute deviation.
double robust_deviation(std::vector<double> values);

}  // namespace runner
