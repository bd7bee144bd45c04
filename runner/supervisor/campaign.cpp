#include "supervisor/campaign.hpp"

#include "supervisor/interrupt.hpp"
#include "supervisor/run_file.hpp"

#include <algorithm>
#include <future>

namespace runner {
namespace {

/// Devices that share cores or memory would slow each other, so they take turns in one lane, as
/// does one card under two drivers.
std::string lane_of(const Device& device) {
    if (device.shares_host_memory) return "host";
    if (!device.pci.empty()) return device.pci;
    return device.uuid.empty() ? device.label : device.uuid;
}

}  // namespace

Campaign::Campaign(const fs::path& folder, Json info, const CampaignOptions& options,
                   CampaignObserver observer)
    : folder_{folder}, info_(std::move(info)), options_{options}, observer_{std::move(observer)} {
    if (!folder_.has_run()) {
        folder_.write_run_file(info_);
        return;
    }
    if (!options.resume && !options.rerun_failed) {
        throw Refusal{
            "{} already holds results; add --resume to continue them, or use another "
            "--out folder",
            folder.string()};
    }
    Json earlier = read_run_file(folder);
    check_same_run(earlier, info_, folder);
    earlier["driver_failures"] = info_["driver_failures"];
    info_ = std::move(earlier);
    folder_.drop_unfinished_line(observer_.warn);
    for_each_record(folder, observer_.warn, [&](const Record& record, const auto& /*line*/) {
        earlier_[record.id] = {record.attempt, is_failure(record.status)};
    });
}

std::vector<const Case*> Campaign::pending(const std::vector<Case>& cases) const {
    std::vector<const Case*> pending;
    for (const Case& which : cases) {
        const auto earlier = earlier_.find(which.id);
        if (earlier == earlier_.end() || (options_.rerun_failed && earlier->second.failed)) {
            pending.push_back(&which);
        }
    }
    return pending;
}

void Campaign::run(const std::vector<const Case*>& cases) {
    run_lanes(cases, false);
}

void Campaign::measure_again(const std::vector<const Case*>& cases) {
    run_lanes(cases, true);
}

void Campaign::run_lanes(const std::vector<const Case*>& cases, bool second_opinion) {
    std::map<std::string, std::vector<const Case*>> lanes;
    for (const Case* which : cases) {
        lanes[options_.parallel_devices ? lane_of(*which->device) : ""].push_back(which);
    }
    std::vector<std::future<void>> running;
    running.reserve(lanes.size());
    for (const auto& lane : lanes) {
        running.push_back(std::async(std::launch::async, [&] {
            try {
                run_lane(lane.second, second_opinion);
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

void Campaign::run_lane(const std::vector<const Case*>& cases, bool second_opinion) {
    CaseRunner runner{[this](const std::string& warning) {
        const std::scoped_lock lock{mutex_};
        observer_.warn(warning);
    }};
    std::map<const Device*, std::size_t> cases_on;
    for (const Case* which : cases) ++cases_on[which->device.get()];
    for (const Case* which : cases) {
        if ((time_is_up() && !second_opinion) || interrupting_signal() != 0) break;
        {
            const std::scoped_lock lock{mutex_};
            observer_.started(*which);
        }
        const double peak = peak_of(*which, cases_on[which->device.get()] > 1, runner);
        Record record = runner.run(*which);
        record.device.peak_bytes_per_s = peak;
        store(*which, record);
        if (second_opinion) runner.retire_worker();
    }
    runner.retire_worker();
}

double Campaign::peak_of(const Case& which, bool several_cases, CaseRunner& runner) {
    const std::string& label = which.device->label;
    std::unique_lock lock{mutex_};
    if (info_["peak_bytes_per_s"].contains(label)) return info_["peak_bytes_per_s"][label];
    const bool wanted = options_.peak == PeakPolicy::always ||
                        (options_.peak == PeakPolicy::if_several_cases && several_cases);
    if (!wanted) return 0;
    lock.unlock();
    const double peak =
        runner.measure_peak(*which.device, std::clamp(which.job->method.timeout_s, 10.0, 30.0));
    lock.lock();
    info_["peak_bytes_per_s"][label] = peak;
    folder_.write_run_file(info_);
    return peak;
}

void Campaign::store(const Case& which, Record& record) {
    static const std::string program = runner_as_typed();
    const fs::path plugin_folder = fs::path{which.job->plugin->path}.parent_path();
    record.reproduce = reproduce_command(which, program, plugin_folder != shipped_plugin_folder());
    const std::scoped_lock lock{mutex_};
    const auto earlier = earlier_.find(which.id);
    record.attempt = earlier == earlier_.end() ? 1 : earlier->second.attempt + 1;
    folder_.append(record);
    earlier_[which.id] = {record.attempt, is_failure(record.status)};
    observer_.finished(which, record);
}

bool Campaign::time_is_up() const {
    return options_.max_time_s > 0 && seconds_since(options_.began) >= options_.max_time_s;
}

std::uint64_t Campaign::close() {
    const std::uint64_t planned = info_.at("cases");
    const std::uint64_t missing = planned - std::min<std::uint64_t>(planned, earlier_.size());
    info_["complete"] = missing == 0;
    folder_.write_run_file(info_);
    return missing;
}

}  // namespace runner
