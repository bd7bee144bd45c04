#include "experiments/campaign.hpp"

#include "experiments/single.hpp"
#include "results/same_run.hpp"
#include "results/trials.hpp"
#include "supervisor/drivers.hpp"
#include "supervisor/interrupt.hpp"
#include "system/digest.hpp"

#include <algorithm>
#include <future>
#include <set>

namespace runner {
namespace {

/// One card under two drivers is one lane.
std::string lane_of(const Device& device) {
    if (!device.pci.empty()) return device.pci;
    return device.uuid.empty() ? device.label : device.uuid;
}

void refuse_another_run(const RunInfo& earlier, const RunInfo& now, const fs::path& folder) {
    auto [work, changes] = changes_between(earlier, now);
    changes.insert(changes.end(), work.begin(), work.end());
    const auto part = [](const RunInfo& run) {
        return run.shard ? std::pair{run.shard->index, run.shard->count} : std::pair{0UL, 0UL};
    };
    if (part(earlier) != part(now)) changes.emplace_back("it was run with another --shard");
    if (changes.empty()) return;
    throw Refusal{"cannot continue {}: {}. Nothing was changed; use a new --out folder.",
                  folder.string(), changes.front()};
}

}  // namespace

Cases with_rivals(const std::vector<Case>& cases, const std::function<bool(const Case&)>& wanted) {
    std::set<std::size_t> contests;
    for (const Case& which : cases) {
        if (which.contest != 0 && wanted(which)) contests.insert(which.contest);
    }
    Cases chosen;
    for (const Case& which : cases) {
        if (contests.contains(which.contest) || wanted(which)) chosen.push_back(&which);
    }
    return chosen;
}

Campaign::Campaign(const fs::path& folder, RunInfo info, RunFiles files,
                   const CampaignOptions& options, CampaignObserver observer)
    : folder_{folder},
      info_{std::move(info)},
      files_{std::move(files)},
      options_{options},
      observer_{std::move(observer)} {
    if (folder_.has_run()) {
        if (!options.resume && !options.rerun_failed) {
            throw Refusal{
                "{} already holds results; add --resume to continue them, or use another "
                "--out folder",
                folder.string()};
        }
        continue_from(read_run_file(folder));
    }
    folder_.write_run_file(info_);
}

void Campaign::continue_from(RunInfo earlier) {
    refuse_another_run(earlier, info_, folder_.path());
    earlier.judgement.reset();
    earlier.driver_failures = info_.driver_failures;
    earlier.unused_expectations = info_.unused_expectations;
    // Of the two, the one that saw more devices describes the run.
    if (info_.drivers.size() >= earlier.drivers.size()) {
        earlier.cases = info_.cases;
        earlier.shard = info_.shard;
        earlier.config = info_.config;
        earlier.config_digest = info_.config_digest;
        earlier.jobs_digest = info_.jobs_digest;
    }
    earlier.drivers.merge(info_.drivers);
    earlier.file_digests.merge(info_.file_digests);
    info_ = std::move(earlier);
    folder_.drop_unfinished_line(observer_.warn);
    for_each_record(folder_.path(), observer_.warn,
                    [&](const Record& record, const auto& /*line*/) { remember(record); });
    for (const Trial& trial : read_trials(folder_.path(), observer_.warn))
        trials_[trial.id].push_back(trial);
}

void Campaign::remember(const Record& record) {
    earlier_[record.id] = {record.attempt, is_failure(record.status), record.not_run, record.flaky};
}

Cases Campaign::pending(const std::vector<Case>& cases) const {
    return with_rivals(cases, [this](const Case& which) {
        const auto earlier = earlier_.find(which.id);
        return earlier == earlier_.end() || earlier->second.not_run ||
               (options_.rerun_failed && earlier->second.failed);
    });
}

void Campaign::run(const Cases& cases, Experiment experiment) {
    observer_.began(cases, experiment);
    // Any case verifies on all of the host's cores, which would slow a device that shares them.
    Cases in_turn;
    std::map<std::string, Cases> lanes;
    for (const Case* which : cases) {
        const bool apart = options_.parallel_devices && !which->device->shares_host_memory &&
                           which->job->settings.text("versus") != "driver";
        (apart ? lanes[lane_of(*which->device)] : in_turn).push_back(which);
    }
    run_at_once(lanes, experiment);
    run_at_once({{"", in_turn}}, experiment);
    observer_.ended();
}

void Campaign::run_at_once(const std::map<std::string, Cases>& lanes, Experiment experiment) {
    std::vector<std::future<void>> running;
    running.reserve(lanes.size());
    for (const auto& lane : lanes) {
        running.push_back(std::async(std::launch::async, [&] {
            try {
                run_lane(lane.second, experiment);
            } catch (const Interrupted&) {
                return;
            } catch (...) {
                stop_all_waits();
                throw;
            }
        }));
    }
    for (auto& lane : running) lane.get();
}

void Campaign::run_lane(const Cases& cases, Experiment experiment) {
    Workers workers{[this](const std::string& warning) {
        const std::scoped_lock lock{mutex_};
        observer_.warn(warning);
    }};
    const bool retest = experiment == Experiment::retest;
    std::map<const Device*, std::size_t> cases_on;
    std::map<std::size_t, Cases> contests;
    for (const Case* which : cases) {
        ++cases_on[which->device.get()];
        if (which->contest != 0) contests[which->contest].push_back(which);
    }
    for (const Case* which : cases) {
        const Cases sides =
            which->contest == 0 ? Cases{which} : std::exchange(contests[which->contest], {});
        if (sides.empty()) continue;
        if ((time_is_up() && !retest) || interrupting_signal() != 0) break;
        {
            const std::scoped_lock lock{mutex_};
            observer_.started(*which);
        }
        for (const Case* side : sides)
            measure_peak(*side, cases_on[side->device.get()] > sides.size(), workers);
        run_with_retries(sides, experiment, workers);
        if (retest) workers.retire_worker();
    }
    workers.retire_worker();
}

std::vector<Campaign::Measured> Campaign::measure(const Cases& sides, Workers& workers) {
    const Case& first = *sides.front();
    if (first.job->tune && !(first.expectation && first.expectation->skips())) {
        Tuned tuned = tune(first, workers);
        return {{&first, std::move(tuned.shown), std::move(tuned.record)}};
    }
    if (sides.size() == 1) return {{&first, first, measure_single(workers, first)}};
    std::vector<Measured> all;
    all.reserve(sides.size());
    for (Record& record : measure_versus(workers, sides, options_.versus_threshold_percent)) {
        const Case* side = sides[all.size()];
        all.push_back({side, *side, std::move(record)});
    }
    return all;
}

void Campaign::run_with_retries(const Cases& sides, Experiment experiment, Workers& workers) {
    const auto is_worth_a_retry = [](const Measured& one) {
        const Record& record = one.record;
        // A case that is listed as failing has nothing to gain from one.
        return is_failure(record.status) && !record.not_run && record.expect_failure.empty() &&
               (!record.expectation || record.expectation->is_flaky());
    };
    for (std::uint64_t retries = 0;; ++retries) {
        std::vector<Measured> all = measure(sides, workers);
        const bool again = retries < sides.front()->job->settings.count("retries") &&
                           std::ranges::any_of(all, is_worth_a_retry);
        const std::scoped_lock lock{mutex_};
        for (Measured& one : all) {
            if (experiment == Experiment::retest) one.record.experiment = experiment;
            if (const auto before = earlier_.find(one.which->id);
                before != earlier_.end() && one.record.status == Status::passed) {
                one.record.flaky =
                    (retries > 0 && before->second.failed) ||
                    ((retries > 0 || experiment == Experiment::retest) && before->second.flaky);
            }
            store(one);
            observer_.finished(*one.which, one.record, again);
        }
        if (!again) return;
        workers.discard_worker();
    }
}

void Campaign::measure_peak(const Case& which, bool several_cases, Workers& workers) {
    const std::string& label = which.device->label;
    std::unique_lock lock{mutex_};
    const bool wanted = options_.peak == PeakPolicy::always ||
                        (options_.peak == PeakPolicy::if_several_cases && several_cases);
    if (!wanted || info_.peak_bytes_per_s.contains(label)) return;
    lock.unlock();
    const double peak = workers.measure_peak(
        *which.device, std::clamp(which.settings().seconds("timeout"), 10.0, 30.0));
    lock.lock();
    info_.peak_bytes_per_s[label] = peak;
    folder_.write_run_file(info_);
}

Tuned Campaign::tune(const Case& which, Workers& workers) {
    std::unique_lock lock{mutex_};
    std::vector<Trial> earlier = trials_[which.id];
    // A search that failed begins anew, and any other goes on from where it was.
    const auto before = earlier_.find(which.id);
    std::uint64_t attempt =
        before != earlier_.end() && before->second.failed && !before->second.not_run
            ? before->second.attempt + 1
            : 1;
    for (const Trial& trial : earlier) attempt = std::max(attempt, trial.attempt);
    std::erase_if(earlier, [&](const Trial& trial) { return trial.attempt != attempt; });
    lock.unlock();
    return tune_case(workers, which, earlier, [&](Trial trial, const SearchProgress& progress) {
        const std::scoped_lock storing{mutex_};
        files_.refuse_if_changed(which);
        trial.attempt = attempt;
        append_trials(folder_.path(), {&trial, 1});
        trials_[which.id].push_back(trial);
        observer_.tried(which, progress);
    });
}

void Campaign::store(Measured& measured) {
    const Case& which = *measured.which;
    const Case& shown = measured.shown;
    Record& record = measured.record;
    static const std::string program = runner_as_typed();
    const fs::path plugin_folder = fs::path{which.job->plugin->path}.parent_path();
    record.reproduce = environment_prefix(*which.device) +
                       reproduce_command(shown, program, plugin_folder != shipped_plugin_folder());
    if (const auto peak = info_.peak_bytes_per_s.find(which.device->label);
        peak != info_.peak_bytes_per_s.end())
        record.device.peak_bytes_per_s = peak->second;
    files_.refuse_if_changed(which);
    if (which.job->plugin->description && !record.kernel_digest.empty()) {
        record.kernel_digest = digest_of(record.kernel_digest + files_.kernel_digest(shown));
    }
    const auto earlier = earlier_.find(which.id);
    record.attempt = earlier == earlier_.end() ? 1 : earlier->second.attempt + 1;
    folder_.append(record);
    remember(record);
}

void Campaign::note_judgement(const Judgement& judgement) {
    info_.judgement = judgement;
    folder_.write_run_file(info_);
}

void Campaign::note_slower(std::vector<std::string> ids) {
    info_.slower = std::move(ids);
    folder_.write_run_file(info_);
}

bool Campaign::time_is_up() const {
    return options_.max_time_s > 0 && seconds_since(options_.began) >= options_.max_time_s;
}

std::uint64_t Campaign::close(const std::vector<Case>& cases) {
    info_.not_run.clear();
    for (const Case& which : cases) {
        if (!earlier_.contains(which.id)) info_.not_run.push_back(which.id);
    }
    // Without a driver that it had before, the run has more cases than these.
    const std::uint64_t missing = std::max(
        info_.not_run.size(), info_.cases - std::min<std::uint64_t>(info_.cases, earlier_.size()));
    write_best(folder_.path());
    info_.complete = missing == 0;
    folder_.write_run_file(info_);
    return missing;
}

}  // namespace runner
