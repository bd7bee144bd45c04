// Counts of a run's cases.
#pragma once

#include "model/judgement.hpp"
#include "model/record.hpp"

#include <map>
#include <string>

namespace runner {

struct Tally {
    std::map<Status, std::uint64_t> by_status;
    std::uint64_t total = 0;
    std::uint64_t unverified = 0;

    std::uint64_t expected_failures = 0;
    std::uint64_t flaky = 0;
    std::uint64_t unexpected_passes = 0;
    std::uint64_t failing_the_run = 0;
    std::uint64_t not_run = 0;          ///< Those without a record.
    std::vector<Finding> slower_sides;  ///< Of `versus`.

    void add(const Record& record);
    [[nodiscard]] std::uint64_t count(Status status) const;
    /// "8 cases: 5 passed, 1 wrong, 2 skipped (1 expected failure)"
    [[nodiscard]] std::string text() const;
};

}  // namespace runner
