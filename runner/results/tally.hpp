// Counts of a run's cases, and the exit code that they add up to.
#pragma once

#include "model/record.hpp"

#include <map>
#include <string>

namespace runner {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_refused = 2;
inline constexpr int exit_by_signal = 128;  ///< Plus its number.

struct Tally {
    std::map<Status, std::uint64_t> by_status;
    std::uint64_t total = 0;
    std::uint64_t unverified = 0;
    std::uint64_t lost_versus = 0;
    std::uint64_t expected_failures = 0;
    std::uint64_t flaky = 0;
    std::uint64_t unexpected_passes = 0;
    std::uint64_t failing_the_run = 0;

    void add(const Record& record);
    [[nodiscard]] std::uint64_t count(Status status) const;
    /// "8 cases: 5 passed, 1 wrong, 2 skipped (1 expected failure)"
    [[nodiscard]] std::string text() const;
    [[nodiscard]] int exit_code() const;
};

}  // namespace runner
