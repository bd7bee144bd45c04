#include "stats/significance.hpp"

#include "stats/summary.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace runner {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, InDoubles>;

}  // namespace

double sample_variance(std::span<const double> values) {
    if (values.size() < 2) return 0;
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    return squares / static_cast<double>(values.size() - 1);
}

Variance Variance::pooled_with(const Variance& other) const {
    const double both = freedom + other.freedom;
    return {both > 0 ? (value * freedom + other.value * other.freedom) / both : 0, both};
}

double Variance::half_width(double miss) const {
    return value <= 0 ? 0
                      : boost::math::quantile(Student{freedom}, 1 - miss / 2) * std::sqrt(value);
}

double Variance::p_of(double difference) const {
    if (value <= 0) return difference == 0 ? 1 : 0;
    return 2 * boost::math::cdf(Student{freedom}, -std::abs(difference) / std::sqrt(value));
}

Estimate trimmed_mean(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    const auto dropped = static_cast<std::size_t>(share * count);
    const std::span kept = std::span{values}.subspan(dropped, values.size() - 2 * dropped);
    const auto left = static_cast<double>(kept.size());
    const double centre = mean(kept);
    for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
    return {centre, {(count - 1) * sample_variance(values) / (left * (left - 1)), left - 1}};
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
