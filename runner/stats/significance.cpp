#include "stats/significance.hpp"

#include "stats/summary.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace runner {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double sample_variance(std::span<const double> values) {
    if (values.size() < 2) return 0;
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    return squares / static_cast<double>(values.size() - 1);
}

Difference test_new_values(std::span<const double> old, const std::vector<double>& values,
                           NoisePrior prior) {
    const auto count = static_cast<double>(old.size());
    const double freedom = count - 1 + prior.weight;
    const double variance =
        ((count - 1) * sample_variance(old) + prior.weight * prior.deviation * prior.deviation) /
        freedom;
    // A new value is as noisy as an old one, and the old mean has its own error.
    const double error = std::sqrt(variance * (1 / static_cast<double>(values.size()) + 1 / count));
    const double estimate = median(values) - mean(old);
    if (error == 0) return {estimate, estimate, estimate, estimate == 0 ? 1.0 : 0.0};
    const boost::math::students_t_distribution<double, InDoubles> student{freedom};
    const double reach = boost::math::quantile(student, 0.975) * error;
    return {estimate, estimate - reach, estimate + reach,
            2 * boost::math::cdf(student, -std::abs(estimate) / error)};
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return p_values[index]; });
    std::vector<double> adjusted(p_values.size());
    auto remaining = static_cast<double>(p_values.size());
    double highest = 0;
    for (const std::size_t index : order) {
        highest = std::clamp(p_values[index] * remaining--, highest, 1.0);
        adjusted[index] = highest;
    }
    return adjusted;
}

double robust_deviation(std::vector<double> values) {
    const double centre = median(values);
    for (double& value : values) value = std::abs(value - centre);
    return 1.4826 * median(values);
}

}  // namespace runner
