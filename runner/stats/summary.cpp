#include "stats/summary.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace runner {

double quantile(std::vector<double> samples, double fraction) {
    if (samples.empty()) return 0;
    std::ranges::sort(samples);
    const double position = fraction * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, samples.size() - 1);
    return std::lerp(samples[below], samples[above], position - std::floor(position));
}

double median(const std::vector<double>& samples) {
    return quantile(samples, 0.5);
}

double mean(std::span<const double> samples) {
    if (samples.empty()) return 0;
    return std::accumulate(samples.begin(), samples.end(), 0.0) /
           static_cast<double>(samples.size());
}

double relative_spread(const std::vector<double>& samples) {
    const double middle = median(samples);
    return middle > 0 ? (quantile(samples, 0.75) - quantile(samples, 0.25)) / middle : 0;
}

double median_error(const std::vector<double>& samples) {
    const auto count = static_cast<double>(std::max<std::size_t>(samples.size(), 1));
    return 1.2533 * std::clamp(relative_spread(samples), 0.0, 10.0) / 1.349 / std::sqrt(count);
}

std::size_t median_interval_rank(std::size_t count) {
    // The number of samples below the true median is binomial.
    const boost::math::binomial below{static_cast<double>(count), 0.5};
    std::size_t rank = 0;
    while (boost::math::cdf(below, static_cast<double>(rank + 1)) <= 0.025) ++rank;
    return rank;
}

bool median_is_stable(std::vector<double> samples) {
    constexpr double tolerance = 0.01;
    if (samples.size() < fewest_for_stability) return false;
    std::ranges::sort(samples);
    const std::size_t outside = median_interval_rank(samples.size());
    const double width = samples[samples.size() - 1 - outside] - samples[outside];
    return width <= 2 * tolerance * median(samples);
}

}  // namespace runner
