#include "stats/paired.hpp"

namespace runner {

PairedRatio::PairedRatio(const std::vector<double>& units, double bias)
    : estimate_{trimmed_mean(units, units.size() < 10 ? 0 : 0.2)}, bias_{bias} {}

bool PairedRatio::is_settled(double threshold) const {
    constexpr double miss = 0.0005;
    return std::abs(std::abs(value()) - threshold) > half_width(miss);
}

}  // namespace runner
