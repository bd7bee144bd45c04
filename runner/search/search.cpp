#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace runner {
namespace {

constexpr std::size_t random_starts = 10;
/// The model's size in floats. Past it, results no longer refine the model.
constexpr std::size_t largest_model = 40'000'000;

// How unlike two values of an axis are: by how far apart they rank, by differing at all, and by
// just one being a power of two.
constexpr double by_rank = 0.5;
constexpr double by_mismatch = 0.05;
constexpr double by_power_of_two = 0.15;
constexpr double noise = 0.01;

bool is_power_of_two(double value) {
    int exponent = 0;
    return std::frexp(value, &exponent) == 0.5;
}

/// Squared, from one value of an axis to each.
std::vector<float> distances_from(const std::vector<double>& values, std::size_t from) {
    std::vector<double> sorted;
    std::ranges::copy_if(values, std::back_inserter(sorted),
                         [](double value) { return !std::isnan(value); });
    std::ranges::sort(sorted);
    const auto rank = [&](double value) {
        return static_cast<double>(std::ranges::lower_bound(sorted, value) - sorted.begin()) /
               std::max(static_cast<double>(sorted.size()) - 1, 1.0);
    };
    std::vector<float> distances(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i == from) continue;
        const bool numbers = !std::isnan(values[i]) && !std::isnan(values[from]);
        const double apart = numbers ? rank(values[i]) - rank(values[from]) : 1;
        const bool one_is_power = numbers && values.size() > 2 &&
                                  is_power_of_two(values[i]) != is_power_of_two(values[from]);
        distances[i] = static_cast<float>(by_rank * apart * apart + by_mismatch +
                                          (one_is_power ? by_power_of_two : 0));
    }
    return distances;
}

/// Matérn's covariance of order 3/2.
float covariance(float squared_distance) {
    const float scaled = std::sqrt(3 * squared_distance);
    return (1 + scaled) * std::exp(-scaled);
}

double expected_improvement(double gain, double deviation) {
    const double z = gain / deviation;
    return gain * std::erfc(-z / std::numbers::sqrt2) / 2 +
           deviation * std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

}  // namespace

Search::Search(const Space& space, std::uint64_t budget, std::uint64_t seed,
               std::optional<std::size_t> first)
    : space_{&space},
      budget_{std::min<std::uint64_t>(budget, space.configurations.size())},
      shuffled_(space.configurations.size()),
      taken_(shuffled_.size()),
      variances_(shuffled_.size(), 1) {
    std::iota(shuffled_.begin(), shuffled_.end(), 0);
    // The standard library's shuffle differs from one library to another.
    std::mt19937_64 random{seed};
    for (std::size_t i = shuffled_.size(); i > 1; --i)
        std::swap(shuffled_[i - 1], shuffled_[random() % i]);
    if (first) std::iter_swap(shuffled_.begin(), std::ranges::find(shuffled_, *first));
}

std::optional<std::size_t> Search::propose() {
    if (proposed_.size() >= budget_) return std::nullopt;
    const bool guided = budget_ < shuffled_.size();
    const bool at_random = !guided || proposed_.size() < random_starts;
    const std::size_t chosen = at_random ? shuffled_[proposed_.size()] : most_promising();
    taken_[chosen] = true;
    proposed_.push_back(chosen);
    if (guided && rows_.size() * shuffled_.size() < largest_model) condition_on(chosen);
    return chosen;
}

void Search::report(std::optional<double> time) {
    times_.push_back(time.value_or(HUGE_VAL));
}

void Search::condition_on(std::size_t chosen) {
    const std::vector<Configuration>& all = space_->configurations;
    std::vector<std::vector<float>> distances;
    distances.reserve(space_->axes.size());
    for (std::size_t axis = 0; axis < space_->axes.size(); ++axis)
        distances.push_back(distances_from(space_->axes[axis], all[chosen][axis]));
    std::vector<float> row(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        float distance = 0;
        for (std::size_t axis = 0; axis < distances.size(); ++axis)
            distance += distances[axis][all[i][axis]];
        row[i] = covariance(distance);
    }
    for (const std::vector<float>& earlier : rows_) {
        const float share = earlier[chosen];
        for (std::size_t i = 0; i < row.size(); ++i) row[i] -= share * earlier[i];
    }
    const auto scale = static_cast<float>(
        1 / pivots_.emplace_back(std::sqrt(std::max<double>(row[chosen], 0) + noise)));
    for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] *= scale;
        variances_[i] -= row[i] * row[i];
    }
    rows_.push_back(std::move(row));
}

/// The model is of the logarithm of a time's rank, which stretches the fast end and bears any
/// outlier.
std::vector<double> Search::weights(double& best) const {
    std::vector<double> scores{
        times_.begin(),
        times_.begin() + static_cast<std::ptrdiff_t>(std::min(times_.size(), rows_.size()))};
    std::vector<double> sorted = scores;
    std::ranges::sort(sorted);
    for (double& score : scores) {
        const auto [low, high] = std::ranges::equal_range(sorted, score);
        score = std::log(
            1 + static_cast<double>((low - sorted.begin()) + (high - sorted.begin()) - 1) / 2);
    }
    const auto count = static_cast<double>(scores.size());
    const double centre = std::reduce(scores.begin(), scores.end()) / count;
    for (double& score : scores) score -= centre;
    const double spread =
        std::sqrt(std::inner_product(scores.begin(), scores.end(), scores.begin(), 0.0) / count) +
        1e-9;
    best = 0;
    std::vector<double> solved;
    for (std::size_t k = 0; k < scores.size(); ++k) {
        double rest = scores[k] / spread;
        best = std::min(best, rest);
        for (std::size_t j = 0; j < k; ++j) rest -= rows_[j][proposed_[k]] * solved[j];
        solved.push_back(rest / pivots_[k]);
    }
    return solved;
}

std::size_t Search::most_promising() const {
    double best = 0;
    const std::vector<double> solved = weights(best);
    std::vector<float> means(shuffled_.size());
    for (std::size_t k = 0; k < solved.size(); ++k) {
        const auto weight = static_cast<float>(solved[k]);
        for (std::size_t i = 0; i < means.size(); ++i) means[i] += weight * rows_[k][i];
    }
    std::size_t chosen = 0;
    double most = -HUGE_VAL;
    for (const std::size_t i : shuffled_) {
        if (taken_[i]) continue;
        const double promise =
            expected_improvement(best - means[i], std::sqrt(std::max(variances_[i], 1e-9F)));
        if (promise <= most) continue;
        most = promise;
        chosen = i;
    }
    return chosen;
}

}  // namespace runner
