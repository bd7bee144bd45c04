// One entry of a file of known failures.
#pragma once

#include "model/choices.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace runner {

struct Expectation {
    std::string match;                ///< A glob on the id.
    std::vector<std::string> status;  ///< Failing statuses, "flaky" or "skip".
    std::string reason;
    bool may_pass = false;  ///< As under `expect_failure`, where a pass is only pointed out.

    /// What a job's `expect_failure` is read as.
    static Expectation any_failure(std::string reason) {
        return {"*", {"wrong", "error", "crashed", "timeout"}, std::move(reason), true};
    }

    [[nodiscard]] const std::string& why() const { return reason.empty() ? match : reason; }
    [[nodiscard]] bool lists(const std::string& word) const {
        return std::ranges::count(status, word) > 0;
    }
    [[nodiscard]] bool skips() const { return lists("skip"); }
    [[nodiscard]] bool is_flaky() const { return lists("flaky"); }
    /// "flaky" alone allows any failure.
    [[nodiscard]] bool allows(Status failure) const {
        return lists(name_of(failure)) || (is_flaky() && status.size() == 1);
    }
};

}  // namespace runner
