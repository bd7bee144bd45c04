#include "stats/levels.hpp"

#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace runner {
namespace {

/// What a step must gain in squared deviations, as a difference of 5.5 standard errors does.
constexpr double step_cost = 30;

/// The positions of the values that have enough like them nearby.
std::vector<std::size_t> usual_positions(std::span<const double> values, double outlier_limit) {
    const std::size_t width = std::min(2 * shortest_level - 1, values.size());
    std::vector<std::size_t> usual;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto window = values.subspan(
            std::min(i - std::min(i, shortest_level - 1), values.size() - width), width);
        const auto alike = std::ranges::count_if(
            window, [&](double other) { return std::abs(other - values[i]) <= outlier_limit; });
        if (static_cast<std::size_t>(alike) >= shortest_level) usual.push_back(i);
    }
    return usual;
}

/// The cut into runs with the least squared error and cost of steps: the start of each, and the
/// end.
std::vector<std::size_t> best_cuts(const std::vector<double>& values, double deviation) {
    std::vector<double> sums{0};
    for (const double value : values)
        sums.push_back(sums.back() + (value - values.front()) / deviation);
    std::vector<double> cost(values.size() + 1, HUGE_VAL);
    std::vector<std::size_t> start(values.size() + 1, 0);
    cost[0] = 0;
    for (std::size_t end = shortest_level; end <= values.size(); ++end) {
        for (std::size_t from = 0; from + shortest_level <= end; ++from) {
            const double sum = sums[end] - sums[from];
            const double total =
                cost[from] + step_cost - sum * sum / static_cast<double>(end - from);
            if (total >= cost[end]) continue;
            cost[end] = total;
            start[end] = from;
        }
    }
    std::vector<std::size_t> cuts{values.size()};
    while (cuts.front() > 0) cuts.insert(cuts.begin(), start[cuts.front()]);
    return cuts;
}

/// The first values have no earlier ones to be like.
void add_leading_level(std::span<const double> values, double outlier_limit, bool second_is_new,
                       std::vector<Level>& levels) {
    const std::size_t leading = std::exchange(levels.front().first, 0);
    if (leading == 0) return;
    const bool two_agree = leading > 1 && std::abs(values[1] - values[0]) <= outlier_limit;
    const double level = two_agree ? (values[0] + values[1]) / 2 : values[0];
    // An odd time is a slow one, or else not far off.
    constexpr double beyond_any_odd_time = 3;
    const bool far_faster = levels.front().value - level > std::log(beyond_any_odd_time);
    // One or two values are less sure than a level is.
    const bool is_apart = std::abs(level - levels.front().value) > 1.5 * outlier_limit;
    if (!is_apart || !(two_agree || second_is_new || far_faster)) return;
    levels.front().first = two_agree ? 2 : 1;
    levels.insert(levels.begin(), {0, level});
}

}  // namespace

std::vector<Level> find_levels(std::span<const double> values, double deviation,
                               bool second_is_new) {
    if (values.empty()) return {};
    const double outlier_limit = outlier_deviations * deviation;
    const std::vector<std::size_t> usual = usual_positions(values, outlier_limit);
    std::vector<double> kept;
    if (usual.empty()) {
        std::ranges::copy_if(values, std::back_inserter(kept), [&](double value) {
            return std::abs(value - values[0]) <= outlier_limit;
        });
        return {{0, values.size() >= 2 * shortest_level ? median({values.begin(), values.end()})
                                                        : mean(kept)}};
    }
    kept.reserve(usual.size());
    for (const std::size_t position : usual) kept.push_back(values[position]);
    const std::vector<std::size_t> cuts = best_cuts(kept, deviation);
    std::vector<Level> levels;
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
        Level level{usual[cuts[i]], mean(std::span{kept}.subspan(cuts[i], cuts[i + 1] - cuts[i]))};
        // A level's first value may have been taken for odd, being the one furthest from the old.
        const auto belongs = [&](double value) {
            return std::abs(value - level.value) <= outlier_limit;
        };
        while (level.first > (i == 0 ? 0 : usual[cuts[i] - 1] + 1) &&
               belongs(values[level.first - 1]))
            --level.first;
        levels.push_back(level);
    }
    add_leading_level(values, outlier_limit, second_is_new, levels);
    return levels;
}

const Level& level_at(const std::vector<Level>& levels, std::size_t position) {
    return *(std::ranges::upper_bound(levels, position, {}, &Level::first) - 1);
}

double deviation_between_neighbours(std::span<const double> values) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < values.size(); ++i)
        gaps.push_back(std::abs(values[i] - values[i - 1]));
    std::ranges::sort(gaps);
    // Of normal values, the median gap is 0.954 deviations, and the gaps' own deviation 1.414.
    const double rough = gaps[(gaps.size() - 1) / 2] / 0.954;
    std::erase_if(gaps, [&](double gap) { return gap > 5 * rough; });
    for (double& gap : gaps) gap *= gap;
    return std::sqrt(mean(gaps) / 2);
}

}  // namespace runner
