// The ratio of two times that were taken in turns. docs/compare.md gives the method.
#pragma once

#include "stats/significance.hpp"

#include <cmath>

namespace runner {

/// All figures are logarithms of ratios.
class PairedRatio {
public:
    /// `units` are independent: rounds of one process, or pairs of processes. `bias` is an error
    /// that they may all share, as from a clock's ticks.
    PairedRatio(const std::vector<double>& units, double bias);

    [[nodiscard]] double value() const { return estimate_.value; }
    /// By default of the 95% interval, with an allowance for having stopped at a look that seemed
    /// clear.
    [[nodiscard]] double half_width(double miss = 0.033) const {
        return estimate_.variance.half_width(miss) + bias_;
    }
    /// Whether it is not 0. Stricter than its interval, since the test is made at several looks.
    [[nodiscard]] bool is_significant() const { return std::abs(value()) > half_width(0.01); }
    /// Whether more units could hardly move it to another side of either threshold.
    [[nodiscard]] bool is_settled(double threshold) const;

private:
    Estimate estimate_;
    double bias_;
};

/// The number of units at which to look next. Few looks keep the interval honest.
constexpr std::size_t next_look(std::size_t units) {
    return units + (units + 1) / 2;
}

}  // namespace runner
