// Finds the lasting levels in a noisy series: its change points. docs/history.md gives the method.
#pragma once

#include <span>
#include <vector>

namespace runner {

/// A level lasts for at least this many values.
inline constexpr std::size_t shortest_level = 3;

/// A value is odd if it is more than this many deviations from those around it.
inline constexpr double outlier_deviations = 4;

struct Level {
    std::size_t first = 0;  ///< Its first position. It reaches to the next level's.
    double value = 0;
};

/// At least one, unless there are no values. `second_is_new` says that something is known to have
/// changed after the first value, which may then be a level by itself.
std::vector<Level> find_levels(std::span<const double> values, double deviation,
                               bool second_is_new = false);

const Level& level_at(const std::vector<Level>& levels, std::size_t position);

/// From the differences between neighbours, so that steps and odd values hardly count. It takes
/// three values.
double deviation_between_neighbours(std::span<const double> values);

}  // namespace runner
