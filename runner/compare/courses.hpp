// Each phase's course over the nights: its noise, its lasting levels, and nights that moved as a
// whole.
#pragma once

#include "compare/nights.hpp"
#include "stats/levels.hpp"

namespace runner {

/// Times are logarithms.
struct Course {
    const std::string* id;
    const std::string* phase;
    const CaseNights* of_case;
    const RecordedDevice* device = nullptr;  ///< As it was last seen.
    std::vector<std::size_t> nights{};       ///< Those that have a time.
    std::vector<double> times{};             ///< Less what each night had in passing.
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

struct Courses {
    std::vector<Course> all;  ///< By id.
    std::vector<OddNight> odd_nights;
};

/// `table` outlives them.
Courses find_courses(const NightTable& table);

}  // namespace runner
