// Whether a new measurement differs from earlier ones by more than they differ from each other.
#pragma once

#include <span>
#include <vector>

namespace runner {

/// A variance that is itself estimated.
struct Variance {
    double value = 0;
    double freedom = 1;

    /// Their mean by degrees of freedom.
    [[nodiscard]] Variance pooled_with(const Variance& other) const;
    [[nodiscard]] Variance times(double factor) const { return {value * factor, freedom}; }
    /// Half the width of Student's interval that misses with this chance.
    [[nodiscard]] double half_width(double miss = 0.05) const;
    /// Two-sided, of a difference with this variance.
    [[nodiscard]] double p_of(double difference) const;
};

double sample_variance(std::span<const double> values);

struct Estimate {
    double value = 0;
    Variance variance;
};

/// The mean without this share of the values at each end, and its variance by Tukey and McLaughlin.
/// It takes two values.
Estimate trimmed_mean(std::vector<double> values, double share);

/// Holm's correction: each p-value as it stands once all of them are counted.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

/// The deviation of a normal distribution with the values' median absolute deviation.
double robust_deviation(std::vector<double> values);

}  // namespace runner
