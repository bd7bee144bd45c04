#include "experiments/tune_summary.hpp"

#include "config/config_writer.hpp"
#include "described/names_used.hpp"
#include "system/host.hpp"
#include "system/secrets.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

/// Such a reference checks a winner only for as long as it sees the defaults.
bool checks_against_itself(const Description& description) {
    std::set<std::string> kernels;
    for_each_launch(description.steps, [&](const step::Launch& launch) {
        kernels.insert(launch.source + launch.kernel.text);
    });
    bool same = false;
    for_each_launch(description.reference, [&](const step::Launch& launch) {
        same = same || kernels.contains(launch.source + launch.kernel.text);
    });
    return same;
}

}  // namespace

std::vector<const Trial*> ranked_trials(const std::deque<Trial>& trials) {
    std::vector<const Trial*> ranked;
    for (const Trial& trial : trials) {
        if (trial.status == Status::passed) ranked.push_back(&trial);
    }
    std::ranges::stable_sort(ranked, {}, &Trial::median_ns);
    return ranked;
}

std::pair<const Trial*, std::size_t> commonest_failure(const std::deque<Trial>& trials) {
    std::map<Failure, std::pair<const Trial*, std::size_t>> kinds;
    for (const Trial& trial : trials)
        ++kinds.try_emplace(trial.failure, &trial, 0).first->second.second;
    // A skip says least, and must not hide a failure.
    return std::ranges::max_element(kinds, {},
                                    [](const auto& kind) {
                                        return std::pair{is_failure(kind.second.first->status),
                                                         kind.second.second};
                                    })
        ->second;
}

TuneSummary summary_of(const std::deque<Trial>& trials, const Final& final) {
    const Trial* winner = final.winner;
    TuneSummary summary;
    summary.tried = trials.size();
    for (const Trial& trial : trials) {
        if (trial.status == Status::passed) continue;
        ++summary.failed;
        ++summary.failures[trial.failure.kind == FailureKind::build ? "did not build"
                                                                    : name_of(trial.status)];
    }
    if (winner == nullptr) return summary;
    summary.best = static_cast<const TunedValues&>(*winner);
    summary.winner = winner->text();
    summary.gain = final.gain;
    summary.effects = final.effects;
    std::vector<const Trial*> ranked = ranked_trials(trials);
    std::erase(ranked, winner);
    ranked.insert(ranked.begin(), winner);
    constexpr std::size_t shown = 10;
    ranked.resize(std::min(ranked.size(), shown));
    for (const Trial* trial : ranked)
        summary.top.push_back(
            {trial->text(), trial->median_ns, std::ranges::count(final.tied, trial) > 0});
    return summary;
}

std::string best_job(const Case& winner, const TunedValues& values) {
    const Job& job = *winner.job;
    const Workload& workload = *job.workload;
    JobToWrite entry{.settings = {{"name", job.name}}};
    const auto add = [&](const std::string& key, const Json& value) {
        entry.settings[key] = value;
    };
    if (Driver driver = winner.device->loaded_by(); !driver.name.empty()) {
        std::erase_if(driver.env, [](const auto& variable) {
            return is_secret(variable.first, variable.second);
        });
        add("drivers", {{driver.name, {{"icd", driver.library}, {"env", driver.env}}}});
        add("driver", driver.name);
    }
    add("device", winner.device->label);
    add("size", winner.asked_size);
    std::set<std::string> conditions;
    for (const Written& condition : job.where) conditions.insert(condition.text);
    if (job.tune) {
        for (const Written& condition : job.tune->where) conditions.insert(condition.text);
    }
    if (!conditions.empty()) add("where", conditions);
    Values params = winner.params;
    std::erase_if(params, [&](const auto& param) {
        const bool unused =
            workload.description() &&
            !names_used(*workload.description()).all.contains(param.first) &&
            std::ranges::none_of(conditions, [&](const std::string& text) {
                return names_behind(Written{text}, *workload.description()).contains(param.first);
            });
        return unused || workload.parameter(param.first)->type == ParameterType::output;
    });
    if (workload.description() && checks_against_itself(*workload.description()) &&
        !values.params.empty()) {
        for (const auto& [name, value] : allowed_defaults(winner).params) params[name] = value;
        add("tune", {{"params", values.params}});
    }
    if (!params.empty()) add("params", params);
    for (const auto& [row, value] : winner.settings()) {
        if (!row->has(trait::judging)) add(row->name, value);
    }
    if (workload.description()) {
        entry.workload = *workload.description();
        for (BufferSpec& buffer : entry.workload->buffers) buffer.save.clear();
    } else {
        add("plugin", fs::path{workload.plugin_path()}.parent_path() == shipped_plugin_folder()
                          ? workload.name
                          : workload.plugin_path());
    }
    return job_list_entry(entry);
}

}  // namespace runner
