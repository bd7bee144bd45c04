// The part of `runner check` that serves plugins and configs alike: variations on one case.
#pragma once

#include "experiments/single.hpp"
#include "tools/check.hpp"

namespace runner {

class CaseChecks {
public:
    explicit CaseChecks(ShowCheck report);
    CaseChecks(const CaseChecks&) = delete;
    CaseChecks& operator=(const CaseChecks&) = delete;
    ~CaseChecks() = default;

    /// Reports nothing.
    Record measure(const Case& test_case, Sabotage sabotage = Sabotage::none) {
        return SingleExperiment{sabotage}.measure(test_case, workers_);
    }
    /// Reports how it ended, and its warnings if `with_warnings`.
    Status show(const std::string& subject, const Record& record, bool with_warnings = false);
    Status expect_pass(const std::string& subject, const Case& test_case,
                       bool with_warnings = false) {
        return show(subject, measure(test_case), with_warnings);
    }
    /// Other queues, builds and ways to iterate, and a second process.
    void vary(const Case& test_case);
    /// Whether the verifier notices kernels that do nothing.
    void sabotage(const Case& test_case);
    /// Reports a worker that fails as it exits.
    void finish() { workers_.retire_worker(); }

private:
    void repeat(const Case& test_case);
    void expect_wrong(const std::string& subject, const Case& test_case, Sabotage sabotage,
                      const char* advice);

    ShowCheck report_;
    Workers workers_;
};

}  // namespace runner
