#include "stats/summary.hpp"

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

bool median_is_stable(std::vector<double> samples) {
    constexpr std::size_t fewest = 10;
    constexpr double tolerance = 0.01;
    if (samples.size() < fewest) return false;
    std::ranges::sort(samples);
    // The number of samples below the true median is binomial; this is its normal approximation.
    const auto count = static_cast<double>(samples.size());
    const auto outside = static_cast<std::size_t>((count - 1.96 * std::sqrt(count)) / 2);
    const double width = samples[samples.size() - 1 - outside] - samples[outside];
    return width <= 2 * tolerance * median(samples);
}

}  // namespace runner
