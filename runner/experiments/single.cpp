#include "experiments/single.hpp"

#include "stats/summary.hpp"
#include "supervisor/interrupt.hpp"
#include "supervisor/remote_case.hpp"

#include <algorithm>

namespace runner {
namespace {

/// `iterations: auto`. The counts leave out the sample that closes the case.
Stopped sample_until_settled(RemoteCase& open, Sampling sampling) {
    constexpr double budget_s = 1;
    constexpr std::uint64_t fewest = 4;
    constexpr std::uint64_t most = 199;
    const auto start = Clock::now();
    const auto is_stable = [](const Phase& phase) { return median_is_stable(phase.samples_ns); };
    sampling.count = fewest;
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

Record attempt(Workers& workers, const Case& which, Sabotage sabotage) {
    const Settings settings = which.settings();
    RemoteCase open{workers.worker_for(which), which};
    open.sample(
        {.count = settings.count("warmup"), .timed = false, .muted = sabotage == Sabotage::always});
    Sampling sampling{.verified = settings.choice<Verify>("verify") == Verify::every,
                      .muted = sabotage != Sabotage::none};
    Stopped stopped = Stopped::fixed;
    if (const std::uint64_t iterations = settings.count("iterations"); iterations == 0) {
        stopped = sample_until_settled(open, sampling);
    } else {
        sampling.count = iterations - 1;
        open.sample(sampling);
    }
    open.close(sampling.muted);
    if (!which.job->wrap.empty()) open.see_worker_out();

    Record record = open.record();
    if (record.status == Status::passed) record.stopped = stopped;
    workers.note_ending(which, record.status, open.failed_harmlessly());
    return record;
}

}  // namespace

Record measure_single(Workers& workers, const Case& which, Sabotage sabotage) {
    const bool listed = which.expectation && which.expectation->skips();
    if (const std::string death = workers.cause_of_death(*which.device); listed || !death.empty()) {
        Record record = blank_record(which);
        record.host = host_name();
        record.started = utc_now();
        record.status = listed ? Status::skipped : Status::error;
        record.reason = listed ? "listed as skip: " + which.expectation->why() : death;
        record.expected = listed;
        record.not_run = !listed;
        return record;
    }
    // A scheduler that takes turns between jobs may suspend every attempt.
    constexpr int most_attempts = 3;
    for (int attempts = 1;; ++attempts) {
        const std::uint64_t before = suspensions();
        Record record = attempt(workers, which, sabotage);
        if (suspensions() == before) return record;
        if (attempts < most_attempts) continue;
        record.warn("the run was suspended while this case was measured");
        return record;
    }
}

}  // namespace runner
