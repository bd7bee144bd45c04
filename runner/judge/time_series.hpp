// Each phase's times over the nights: their noise, their levels, and nights that moved as a whole.
#pragma once

#include "judge/nights.hpp"
#include "stats/levels.hpp"

namespace runner {

/// Times are logarithms, so differences are ratios.
struct TimeSeries {
    const std::string* id;
    const std::string* phase;
    const CaseNights* of_case;
    const Setup* setup = nullptr;       ///< The latest.
    std::vector<std::size_t> nights{};  ///< Those that have a time.
    std::vector<double> measured{};
    std::vector<double> times{};  ///< The same, less any passing shift of the whole night.
    double deviation = 0;
    double tick = 0;  ///< The clock's step, over the time.
    std::vector<Level> levels{};
};

/// A night on which most phases of a device were off, and which did not last.
struct OddNight {
    std::size_t night;
    std::string device;
    double ratio;
};

struct AllSeries {
    std::vector<TimeSeries> series;  ///< By id.
    std::vector<OddNight> odd_nights;
};

/// `table` outlives them.
AllSeries find_series(const NightTable& table);

}  // namespace runner
