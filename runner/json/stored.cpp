// The stored format: results.jsonl and run.json. Fields may be added, and never changed.
#include "json/fields.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

DEFINE_JSON(RecordedDevice, ALWAYS(label, name, type, platform, driver)
                                IF_SET(uuid, pci, peak_bytes_per_s, library, library_digest, env,
                                       compute_units, timer_resolution_ns))

DEFINE_JSON(Failure, ALWAYS(stage, kind) IF_SET(subject, unwritten))
DEFINE_JSON(FirstWrong, ALWAYS(launch, kernel, buffer))

void to_json(Json& json, const TunedValues& value) {
    json["params"] = value.params;
    for (const auto& [name, setting] : value.settings) json[name] = setting;
}

void from_json(const Json& json, TunedValues& value) {
    json.at("params").get_to(value.params);
    for (const Setting& row : setting_table) {
        if (row.type != SettingType::structure && json.contains(row.name))
            json.at(row.name).get_to(value.settings[row.name]);
    }
}

void to_json(Json& json, const Trial& value) {
    const FieldWriter field{json};
    ALWAYS(id);
    to_json(json, static_cast<const TunedValues&>(value));
    ALWAYS(status, reason, verified) IF_SET(failure);
    json["median_ns"] = value.status == Status::passed ? Json(value.median_ns) : Json{};
    ALWAYS(samples_ns, build_ns, duration_s, started, attempt);
}

void from_json(const Json& json, Trial& value) {
    const FieldReader field{json};
    from_json(json, static_cast<TunedValues&>(value));
    ALWAYS(id, status, reason, failure, median_ns, samples_ns, build_ns, duration_s, started,
           attempt, verified);
}

DEFINE_JSON(RankedTrial, ALWAYS(values, median_ns) IF_SET(tied))
DEFINE_JSON(TuneSummary, ALWAYS(space, tried, failed)
                             IF_SET(sampled, best, winner, gain, top, failures, effects, job))
DEFINE_JSON(Expectation, ALWAYS(match, status, reason) IF_SET(may_pass))
DEFINE_JSON(Telemetry, IF_SET(clock_mhz, temperature_c, power_w, pcie_width, throttled))
DEFINE_JSON(Roofs, ALWAYS(precision, flop_per_s, launch_ns, first_launch_ns))
DEFINE_JSON(Ratio, ALWAYS(ratio, low, high, verdict))
DEFINE_JSON(Versus, ALWAYS(axis, against, value, against_value, rounds)
                        IF_SET(process_pairs, in_blocks) ALWAYS(phases))

DEFINE_JSON(KernelFacts, ALWAYS(launches) IF_SET(median_ns) ALWAYS(local_bytes, private_bytes)
                             IF_SET(registers, times_ns))
DEFINE_JSON(ProfiledKernel,
            ALWAYS(name, launches, total_ns, median_ns, global, local, local_bytes, private_bytes))
DEFINE_JSON(ProfiledTransfers, ALWAYS(kind, count, bytes, total_ns))
DEFINE_JSON(ProfiledCalls, ALWAYS(name, count, total_ns))
DEFINE_JSON(ProfileFinding, ALWAYS(kind, cost_ns, text))
DEFINE_JSON(Profile, ALWAYS(wall_ns, kernel_ns, transfer_ns, build_ns, device_busy_ns, kernels,
                            transfers, calls, findings))

DEFINE_JSON(Phase, ALWAYS(clock, median_ns, mean_ns, min_ns, spread, wall_ns, bytes)
                       IF_SET(command_sum_ns, lead_in_ns, items, unit) ALWAYS(samples_ns)
                           IF_SET(command_sums_ns, walls_ns, lead_ins_ns))

namespace {

void outcome_fields(auto& value, const auto& field) {
    ALWAYS(status, reason, params, build_route, outputs);
    IF_SET(failure, build_ns, build_cache, build_log, kernel_digest, guarded, pinned_threads,
           core_wait, warnings, kernels, telemetry, profile, first_wrong);
    if (value.status == Status::passed) {
        ALWAYS(verified) IF_SET(verified_iterations);
    }
}

void record_fields(auto& value, const auto& field) {
    ALWAYS(id, name, plugin, size, size_unit, build, settings, seed, experiment, attempt);
    IF_SET(method, tuning, expect_failure, expected, not_run, earlier_failure, iterations, stopped,
           log, expectation, flaky, backtrace, validity, roofs);
    ALWAYS(host, started, duration_s, reproduce, device, versus, tune);
}

double smallest_gap(std::vector<double> samples) {
    std::ranges::sort(samples);
    double gap = HUGE_VAL;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        if (samples[i] > samples[i - 1]) gap = std::min(gap, samples[i] - samples[i - 1]);
    }
    return gap;
}

/// Whole nanoseconds are written without a fraction.
void write_whole_numbers(Json& json) {
    for (Json& member : json) {
        if (member.is_structured()) write_whole_numbers(member);
        if (!member.is_number_float()) continue;
        const auto number = member.get<double>();
        if (number == std::floor(number) && std::abs(number) < 0x1p53) {
            member = static_cast<std::int64_t>(number);
        }
    }
}

}  // namespace

void to_json(Json& json, const Outcome& value) {
    outcome_fields(value, FieldWriter{json});
    if (value.profile) write_whole_numbers(json["profile"]);
    Json& phases = json["phases"] = Json::object();
    for (const Phase& phase : value.phases) {
        Json& entry = phases[phase.name] = phase;
        const FieldWriter field{entry};
        field("bytes_per_s", std::round(phase.bytes_per_s()));
        field("items_per_s", std::round(phase.items_per_s()));
        write_whole_numbers(entry);
    }
}

void from_json(const Json& json, Outcome& value) {
    json.at("status").get_to(value.status);
    outcome_fields(value, FieldReader{json});
    const auto phases = json.find("phases");
    if (phases == json.end() || phases->is_null()) return;
    value.phases.reserve(phases->size());
    for (const auto& [name, entry] : phases->get_ref<const Json::object_t&>()) {
        Phase& phase = value.phases.emplace_back(entry.get<Phase>());
        phase.name = name;
        entry.at("median_ns").get_to(phase.median_ns);
        const auto impossible = [](double time) { return time < 0 || time > 0x1p63; };
        if (impossible(phase.median_ns) || std::ranges::any_of(phase.samples_ns, impossible)) {
            throw std::invalid_argument{"phase " + name + " has an impossible time"};
        }
        phase.smallest_gap_ns = smallest_gap(phase.samples_ns);
    }
}

void to_json(Json& json, const Record& value) {
    json["format"] = results_format;
    record_fields(value, FieldWriter{json});
    to_json(json, static_cast<const Outcome&>(value));
    for (const auto& [name, kernel] : value.kernels) json["kernels"][name].erase("times_ns");
    for (const Phase& phase : value.phases) {
        const FieldWriter field{json["phases"][phase.name]};
        for (const char* unstored : {"command_sums_ns", "walls_ns", "lead_ins_ns"})
            field.json.erase(unstored);
        field("share_of_peak", value.share_of_peak(phase));
        field("kernel_speed_up", value.speed_up_over(phase));
        field("served_from_cache", value.served_from_cache(phase));
        if (const auto roof = value.nearest_roof(phase)) {
            field.json["bound"] = roof->bound;
            field("share_of_roof", roof->share);
        }
    }
}

void from_json(const Json& json, Record& value) {
    json.at("id").get_to(value.id);
    if (!json.contains("device")) throw std::invalid_argument{"it has no device"};
    record_fields(value, FieldReader{json});
    from_json(json, static_cast<Outcome&>(value));
    if (value.name.empty()) value.name = value.plugin;
    if (value.device.label.empty()) value.device.label = value.id.substr(value.id.rfind('/') + 1);
}

void to_json(Json& json, const JsonText& value) {
    json = value.text.empty() ? Json{} : Json::parse(value.text);
}

void from_json(const Json& json, JsonText& value) {
    value.text = json_text(json);
}

DEFINE_JSON(HostFacts, ALWAYS(name, os, processor, threads, memory_bytes))
DEFINE_JSON(Finding, ALWAYS(id, kind) IF_SET(phase, detail, ratio, since))
DEFINE_JSON(Criteria,
            ALWAYS(threshold_percent, versus_threshold_percent, fail_slower, require_complete))
DEFINE_JSON(Judgement, ALWAYS(exit_code) IF_SET(causes, findings))
DEFINE_JSON(Shard, ALWAYS(index, count, cases_in_run))

DEFINE_JSON(RunInfo, ALWAYS(format, runner_version, started, host, cases, complete, config_digest,
                            plugin_digests, drivers, driver_failures, peak_bytes_per_s, config)
                         IF_SET(runner_digest, jobs_digest, file_digests, shard, shards, not_run,
                                criteria, judgement, filters, excludes, unused_expectations);
            field("gaps", value.gaps, !value.shards.empty());)

}  // namespace runner
