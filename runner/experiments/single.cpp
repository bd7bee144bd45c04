#include "experiments/single.hpp"

#include "experiments/differential.hpp"
#include "stats/summary.hpp"
#include "supervisor/oclgrind.hpp"
#include "supervisor/remote_case.hpp"
#include "system/interrupt.hpp"

#include <algorithm>

namespace runner {
namespace {

/// `iterations: auto`. The counts leave out the sample that closes the case.
Stopped sample_until_settled(RemoteCase& open, double budget_s) {
    constexpr std::uint64_t fewest = 4;
    constexpr std::uint64_t most = 199;
    const auto start = Clock::now();
    const auto is_stable = [](const Phase& phase) { return median_is_stable(phase.samples_ns); };
    Sampling sampling{.count = fewest};
    for (open.sample(sampling); !open.ended(); open.sample(sampling)) {
        if (std::ranges::all_of(open.phases(), is_stable)) return Stopped::stable;
        const std::uint64_t taken = open.samples();
        sampling.seconds = budget_s - seconds_since(start);
        if (sampling.seconds <= 0 || taken >= most) return Stopped::budget;
        // In batches, since each request wakes two processes.
        sampling.count = std::clamp(taken + taken / 8, fewest_for_stability, most) - taken;
    }
    return Stopped::unknown;
}

}  // namespace

Record SingleExperiment::attempt(const Case& test_case, Workers& workers) const {
    const Settings settings = test_case.settings();
    RemoteCase open{workers.worker_for(test_case), test_case, workers.options()};
    open.sample({.count = settings.count("warmup"), .timed = false});
    Stopped stopped = Stopped::fixed;
    if (const std::uint64_t iterations = settings.count("iterations"); iterations == 0) {
        stopped = sample_until_settled(open, budget_s_);
    } else {
        open.sample({.count = iterations - 1});
    }
    open.close();

    Record record = open.record();
    if (record.status == Status::passed) record.stopped = stopped;
    const bool is_meant = (test_case.sabotage.damage != Damage::none || !test_case.seeks_cause) &&
                          record.failure.kind == FailureKind::wrong_result;
    workers.note_ending(test_case, record.status, open.failed_harmlessly() || is_meant);
    return record;
}

std::vector<Measured> SingleExperiment::run(const Cases& cases, Workers& workers) const {
    std::vector<Measured> all;
    for (const Case* test_case : cases) all.push_back({*test_case, measure(*test_case, workers)});
    return all;
}

Record SingleExperiment::measure(const Case& test_case, Workers& workers) const {
    if (const auto& listed = test_case.expectation; listed && listed->skips()) {
        Record record =
            unmeasured_record(test_case, {Status::skipped, "listed as skip: {}", listed->why()});
        record.expected = true;
        return record;
    }
    if (const auto& death = workers.cause_of_death(*test_case.device)) {
        Record record = unmeasured_record(test_case, *death);
        record.not_run = true;
        return record;
    }
    if (needs_trusted_results(test_case))
        return run_against_trusted(*this, {&test_case}, workers).front().record;
    // A scheduler that takes turns between jobs may suspend every attempt.
    constexpr int most_attempts = 3;
    for (int attempts = 1;; ++attempts) {
        const std::uint64_t before = suspensions();
        Record record = attempt(test_case, workers);
        if (const std::optional<Case> simpler =
                without_search_for_uninitialised(test_case, record)) {
            workers.discard_worker();
            record = attempt(*simpler, workers);
            workers.discard_worker();
            record.warn(
                "not searched for uninitialised values, which Oclgrind cannot follow through this "
                "kernel");
        }
        if (suspensions() == before) return record;
        if (attempts < most_attempts) continue;
        record.warn("the run was suspended while this case was measured");
        return record;
    }
}

}  // namespace runner
