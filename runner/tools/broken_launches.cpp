#include "tools/broken_launches.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>

namespace runner {
namespace {

/// Any ending but a pass shows that the launches matter: a later step may stumble over what they
/// left undone.
bool passes_with(Sabotage sabotage, const Tried& passed, CaseChecks& checks) {
    Case broken = briefly(passed);
    broken.sabotage = std::move(sabotage);
    // A plugin that chooses by a trial might now choose another kernel than the one that is broken.
    for (const auto& [name, chosen] : passed.record.params) {
        const Parameter* parameter = broken.job->workload->parameter(name);
        if (parameter != nullptr && parameter->tuning && chosen != parameter->fallback)
            broken.params[name] = chosen;
    }
    return checks.measure(broken).record.status == Status::passed;
}

const char* advice_on_unverified(const Case& test_case) {
    if (!test_case.job->workload->description()) return "have verify() check what it makes";
    if (test_case.settings().choice<Verify>("verify") == Verify::none)
        return "give its result an 'expect', and drop verify: none";
    return "'expect' something that only it can make, or leave it out";
}

CheckLine failure(const std::string& subject, const std::string& detail, const Tried& passed) {
    return {Grade::failed, CheckWay::broken, subject,
            detail,        passed.record.id, check_command_for(passed.test_case, CheckWay::broken)};
}

}  // namespace

std::vector<std::string> unverified_kernels(const Tried& passed, CaseChecks& checks) {
    std::vector<std::string> names;
    for (const auto& [name, facts] : passed.record.kernels) {
        if (passes_with({Damage::removed, name}, passed, checks)) names.push_back(name);
    }
    return names;
}

void remove_each_kernel(const std::vector<Tried>& cases, CaseChecks& checks) {
    std::vector<std::vector<std::string>> unverified;
    std::set<std::string> noticed;
    for (const Tried& passed : cases) {
        unverified.push_back(unverified_kernels(passed, checks));
        for (const auto& [name, facts] : passed.record.kernels) {
            if (std::ranges::count(unverified.back(), name) == 0) noticed.insert(name);
        }
    }
    std::set<std::string> always_noticed = noticed;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const Record& record = cases[i].record;

        for (const std::string& name : unverified[i]) {
            always_noticed.erase(name);
            CheckLine line = failure(
                "broken on purpose: kernel " + name,
                fmt::format("{} passes with its launches removed, so nothing verifies it; {}",
                            record.id, advice_on_unverified(cases[i].test_case)),
                cases[i]);
            // A last pass over the groups of a scan has nothing to do while there is one group.
            if (noticed.contains(name) && unverified[i].size() < record.kernels.size())
                line = {Grade::warning, line.way, line.subject,
                        record.id + " passes with its launches removed; another size does not",
                        record.id};
            checks.report(line);
        }
    }
    const std::string& id = cases.front().record.id;
    if (std::ranges::all_of(cases,
                            [](const Tried& passed) { return passed.record.kernels.empty(); }))
        checks.report(
            {Grade::skipped, CheckWay::broken, "broken on purpose", "it launches no kernel", id});
    if (always_noticed.empty()) return;
    checks.report(
        {Grade::ok, CheckWay::broken,
         fmt::format(
             "broken on purpose: {} without {}",
             cases.size() == 1 ? "it fails" : fmt::format("all {} sizes fail", cases.size()),
             joined({always_noticed.begin(), always_noticed.end()}, ", and without ")),
         "", id});
}

void halve_each_range(const Tried& passed, CaseChecks& checks) {
    for (const auto& [name, facts] : passed.record.kernels) {
        if (!passes_with({Damage::half_range, name}, passed, checks) ||
            passes_with({Damage::removed, name}, passed, checks))
            continue;
        checks.report({Grade::warning, CheckWay::broken, "broken on purpose: kernel " + name,
                       "it passes at half its range. That is right if its work-items loop over the "
                       "data, or if half are "
                       "idle; otherwise 'expect' covers only part of its result",
                       passed.record.id});
    }
}

void remove_all_launches(const Tried& passed, CaseChecks& checks) {
    // It times something else, such as OpenCL's calls.
    if (passed.record.kernels.empty() && passed.record.phase("kernel") == nullptr) {
        return checks.report(
            {Grade::skipped, CheckWay::broken, "the verifier notices kernels that do nothing",
             "the case has no kernel phase and times no launch(), so there is nothing to remove",
             passed.record.id});
    }
    const auto expect_failure = [&](const std::string& subject, Damage damage, const char* advice) {
        checks.report(passes_with({damage}, passed, checks)
                          ? failure(subject, advice, passed)
                          : CheckLine{Grade::ok, CheckWay::broken, subject, "", passed.record.id});
    };
    expect_failure("the verifier notices kernels that do nothing", Damage::removed,
                   "verify() must compare the device's output with a reference");
    expect_failure("the verifier notices kernels that stop after the warm-up",
                   Damage::removed_when_timed,
                   "an earlier result passed for a later one; make outputs with allocate() or "
                   "host_output(), or overwrite them in poison()");
}

}  // namespace runner
