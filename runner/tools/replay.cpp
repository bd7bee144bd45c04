#include "tools/replay.hpp"

#include "supervisor/used_devices.hpp"
#include "tools/broken_launches.hpp"

#include <algorithm>
#include <deque>

namespace runner {
namespace {

/// For trying which buffers are only written. Those that it does not get to keep their `init`.
constexpr double most_seconds_on_outputs = 60;

Description without_tolerances(Description workload) {
    for (BufferSpec& buffer : workload.buffers) buffer.relative = buffer.absolute = {};
    return workload;
}

}  // namespace

Replayed replay_capture(CapturedJob& job, const std::function<fs::path(const Description&)>& write,
                        const Device& device, WorkerCatalog& catalog, const Warn& warn) {
    const CheckRequest request{{}, {}, [&](const CheckLine& line) { warn(line.detail); }};
    CaseChecks checks{request};
    const auto case_of = [&](const Description& workload) {
        Overrides overrides = overrides_for(device);
        overrides.assignments.insert(overrides.assignments.end(),
                                     {"warmup=0", "iterations=1", "lead_in=none"});
        return build_matrix({{write(workload)}, overrides}, catalog).cases.at(0);
    };
    Tried best;
    try {
        best = checks.measure(case_of(job.workload));
    } catch (const Refusal& refusal) {
        best.record.reason = refusal.what();
    }
    if (best.record.status != Status::passed || !best.record.verified) return {best.record};

    const auto passing = [&](const Description& workload) {
        Tried tried = checks.measure(briefly({case_of(workload), best.record}));
        return tried.record.status == Status::passed ? std::optional{std::move(tried)}
                                                     : std::nullopt;
    };
    const auto start = Clock::now();
    // All at once, and where that fails by halves.
    for (std::deque<std::span<const BufferSpec>> groups{job.likely_outputs}; !groups.empty();
         groups.pop_front()) {
        const std::span<const BufferSpec> group = groups.front();
        if (group.empty() || seconds_since(start) > most_seconds_on_outputs) break;
        Description poisoned = job.workload;
        for (const BufferSpec& output : group)
            *std::ranges::find(poisoned.buffers, output.name, &BufferSpec::name) = output;
        if (const std::optional<Tried> tried = passing(poisoned)) {
            std::tie(best, job.workload) = std::pair{*tried, poisoned};
        } else if (group.size() > 1) {
            groups.push_back(group.first(group.size() / 2));
            groups.push_back(group.subspan(group.size() / 2));
        }
    }
    Replayed replayed{best.record, unverified_kernels(best, checks)};
    const Description exact = without_tolerances(job.workload);
    if (const auto tried = replayed.unverified_kernels.empty() || exact == job.workload
                               ? std::nullopt
                               : passing(exact)) {
        if (std::vector<std::string> fewer = unverified_kernels(*tried, checks);
            fewer.size() < replayed.unverified_kernels.size()) {
            replayed = {tried->record, std::move(fewer), true};
            job.workload = exact;
        }
    }
    write(job.workload);
    return replayed;
}

}  // namespace runner
