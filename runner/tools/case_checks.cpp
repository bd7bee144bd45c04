#include "tools/case_checks.hpp"

#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

CheckResult finding_for(const std::string& subject, const Record& record) {
    if (record.status == Status::passed) return {Grade::ok, subject};
    if (record.status == Status::skipped) return {Grade::skipped, subject, record.reason};
    return {Grade::failed, subject, name_of(record.status) + ": " + record.reason};
}

bool nearly_equal(const TextMap& first, const TextMap& second) {
    return std::ranges::equal(first, second, [](const auto& one, const auto& other) {
        if (one == other) return true;
        if (one.second.find_first_not_of("0123456789+-.e") != std::string::npos) return false;
        const double value = std::strtod(one.second.c_str(), nullptr);
        return std::abs(value - std::strtod(other.second.c_str(), nullptr)) <
               1e-4 * std::abs(value);
    });
}

}  // namespace

CaseChecks::CaseChecks(ShowCheck report)
    : report_{std::move(report)},
      workers_{[this](const std::string& fault) { report_({Grade::failed, "exit", fault}); }} {}

Status CaseChecks::show(const std::string& subject, const Record& record, bool with_warnings) {
    report_(finding_for(subject, record));
    if (with_warnings) {
        for (const std::string& warning : record.notes())
            report_({Grade::warning, subject, warning});
    }
    return record.status;
}

void CaseChecks::vary(const Case& test_case) {
    const Case each =
        varied(varied(test_case, "warmup", std::int64_t{0}), "iterations", std::int64_t{3});
    if (each.job->settings.choice<Verify>("verify") != Verify::none) {
        expect_pass("every iteration verified, with no warm-up", varied(each, "verify", "every"));
    }
    expect_pass("an out-of-order queue", varied(test_case, "queue", "out_of_order"));
    const Record from_module = measure(varied(test_case, "build", "spirv"));
    CheckResult finding = finding_for("a SPIR-V build", from_module);
    if (from_module.status == Status::wrong) {
        finding.detail = first_line(finding.detail) +
                         "\nThis build has another compiler. If the difference is one of rounding, "
                         "the tolerance is too tight for other drivers too";
    }
    report_(finding);
    repeat(test_case);
}

void CaseChecks::repeat(const Case& test_case) {
    const Record first = measure(test_case);
    workers_.retire_worker();
    const Record second = measure(test_case);
    CheckResult finding =
        finding_for("repeatability", first.status == Status::passed ? second : first);
    if (finding.grade == Grade::ok && first.outputs != second.outputs) {
        // Floats summed in another order differ in their last digits, and that is no fault. A
        // description has said how much is none.
        const bool harmless =
            test_case.job->workload->description() || nearly_equal(first.outputs, second.outputs);
        finding.grade = harmless ? Grade::warning : Grade::failed;
        finding.detail = fmt::format("one seed gave {} and then {}", settings_text(first.outputs),
                                     settings_text(second.outputs));
    }
    report_(finding);
}

void CaseChecks::sabotage(const Case& test_case) {
    const std::string subject = "the verifier notices kernels that do nothing";
    if (test_case.job->workload->description()) {
        return expect_wrong(
            subject, test_case, Sabotage::always,
            "it passes with its launches removed; 'expect' something that only they can make");
    }
    expect_wrong(subject, test_case, Sabotage::always,
                 "verify() must compare the device's output with a reference");
    expect_wrong("the verifier notices kernels that stop after the warm-up", test_case,
                 Sabotage::after_warmup,
                 "an earlier result passed for a later one; make outputs with allocate() or "
                 "host_output(), or overwrite them in poison()");
}

void CaseChecks::expect_wrong(const std::string& subject, const Case& test_case, Sabotage sabotage,
                              const char* advice) {
    const Record record = measure(test_case, sabotage);
    // A step that reads what no kernel has written may not get as far as the check.
    const bool stumbled = record.status == Status::error && test_case.job->workload->description();
    if (record.status == Status::wrong || stumbled) return report_({Grade::ok, subject});
    report_(record.status == Status::passed ? CheckResult{Grade::failed, subject, advice}
                                            : finding_for(subject, record));
}

}  // namespace runner
