#include "stats/significance.hpp"

#include "stats/summary.hpp"

#include <boost/math/distributions/chi_squared.hpp>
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

Difference test_new_value(std::span<const double> old, double value, NoisePrior prior) {
    const auto count = static_cast<double>(old.size());
    const double freedom = count - 1 + prior.weight;
    const double variance =
        ((count - 1) * sample_variance(old) + prior.weight * prior.deviation * prior.deviation) /
        freedom;
    // The new value is as noisy as an old one, and the old mean has its own error.
    const double error = std::sqrt(variance * (1 + 1 / count));
    const double estimate = value - mean(old);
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

double typical_deviation(const std::vector<double>& variances, double freedom) {
    const boost::math::chi_squared_distribution<double, InDoubles> chi_squared{freedom};
    return std::sqrt(median(variances) * freedom / boost::math::quantile(chi_squared, 0.5));
}

double robust_deviation(std::vector<double> values) {
    const double centre = median(values);
    for (double& value : values) value = std::abs(value - centre);
    return 1.4826 * median(values);
}

}  // namespace runner
