#include "report/page_cases.hpp"

#include "json/fields.hpp"
#include "report/table.hpp"
#include "results/groups.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

/// Whole numbers keep the page small.
std::int64_t whole(double value) {
    return std::llround(std::min(value, 1e18));
}

Json page_ratio(const Ratio& ratio) {
    return {{"ratio", ratio.ratio},
            {"low", ratio.low},
            {"high", ratio.high},
            {"verdict", name_of(ratio.verdict)}};
}

std::string telemetry_text(const Telemetry& sensed) {
    std::vector<std::string> parts;
    for (const auto& [value, unit] : {std::pair{sensed.clock_mhz, "MHz"},
                                      {sensed.temperature_c, "°C"},
                                      {sensed.power_w, "W"}}) {
        if (value > 0) parts.push_back(fmt::format("{:.0f} {}", value, unit));
    }
    if (sensed.pcie_width > 0) parts.push_back(fmt::format("PCIe x{}", sensed.pcie_width));
    if (sensed.throttled) parts.emplace_back(*sensed.throttled ? "throttled" : "not throttled");
    return joined(parts);
}

std::string attempts_text(const Run& run, const Record& record) {
    if (record.attempt == 1) return "";
    std::vector<std::string> lines{fmt::format("This is attempt {}.", record.attempt)};
    if (!record.earlier_failure.empty())
        lines.push_back("An earlier one was " + record.earlier_failure);
    if (!run.earlier_passes.contains(record.id)) return joined(lines, "\n");
    for (const Record& before : run.earlier_passes.at(record.id)) {
        if (const Phase* main = before.main_phase())
            lines.push_back(fmt::format("Attempt {} passed, with {} at {}.", before.attempt,
                                        main->name, time_text(main->median_ns)));
    }
    return joined(lines, "\n");
}

Json page_trends(const CaseNights& of_case) {
    Json trends = Json::object();
    for (const auto& [phase, of_phase] : of_case.phases) {
        const std::vector<float>& logarithms = of_phase.log_times;
        Json& times = trends[one_line(phase)];
        for (std::size_t night = 0; night < logarithms.size(); ++night) {
            const NightlyStatus status = of_case.entries[night].status;
            const int gap =
                status == NightlyStatus::failed || status == NightlyStatus::failed_as_expected ? -1
                                                                                               : 0;
            times.push_back(std::isnan(logarithms[night]) ? gap
                                                          : whole(std::exp(logarithms[night])));
        }
    }
    return trends;
}

Json page_versus(const Versus& versus) {
    Json phases = Json::object();
    for (const auto& [name, ratio] : versus.phases) phases[one_line(name)] = page_ratio(ratio);
    return {{"axis", one_line(versus.axis)},
            {"value", one_line(versus.value)},
            {"against", one_line(versus.against_value)},
            {"phases", phases}};
}

Json page_tune(const TuneSummary& tune, const Json& trials) {
    Json top = Json::array();
    for (const RankedTrial& trial : tune.top)
        top.push_back(
            {{"values", one_line(trial.values)}, {"ns", trial.median_ns}, {"tied", trial.tied}});
    return {{"space", tune.space},
            {"tried", tune.tried},
            {"failed", tune.failed},
            {"gain", tune.gain},
            {"top", top},
            {"effects", tune.effects},
            {"trials", trials.is_null() ? Json::array() : trials}};
}

class CaseWriter {
public:
    explicit CaseWriter(const Report& report)
        : run_{&report.latest},
          nights_{&report.nights},
          mixed_{mixed_labels(report.latest.records)} {
        for (const Record& record : run_->records) {
            if (in_sweep(record)) sweeps_.add(record);
        }
        for (const auto& alike : failures_by_cause(*run_)) {
            for (const Record* record : alike)
                first_alike_[record] = alike.front() - run_->records.data();
        }
        for (const Trial& trial : read_trials(run_->folder, report.warn))
            trials_[{trial.id, trial.attempt}].push_back(
                trial.status == Status::passed ? whole(trial.median_ns) : 0);
        if (!report.comparison) return;
        for (const PhaseVerdict& phase : report.comparison->phases)
            changes_.emplace(phase.id, &phase);
    }

    Json entry(const Record& record) {
        Json json{{"id", one_line(record.id)},
                  {"size", record.size},
                  {"setup", setup_number(record)},
                  {"status", record.outcome_word()}};
        Json& times = json["times"] = Json::array();
        for (const Phase& phase : record.phases)
            times.push_back({phase.median_ns, whole(1e4 * phase.spread), phase.bytes, phase.items});
        const auto text = [&json](const char* key, const std::string& value) {
            if (!value.empty()) json[key] = printable(value);
        };
        text("reproduce", record.reproduce);
        text("reason", record.fault_text());
        text("expectation", record.expectation_text());
        text("notes", joined(record.notes(), "; "));
        text("outputs", settings_text(record.outputs));
        text("kernels", kernels_text(record));
        text("attempts", attempts_text(*run_, record));
        text("telemetry", telemetry_text(record.telemetry));
        text("buildLog", record.build_log);
        text("log", record.log);
        const FieldWriter field{json};
        field("iterations", record.iterations);
        field("profile", record.profile, false);
        field("fails", record.fails_the_run());
        if (first_alike_.contains(&record)) json["cause"] = first_alike_.at(&record);
        for (const Phase& phase : record.phases) {
            const auto roof = record.nearest_roof(phase);
            if (!roof || !record.roofs) continue;
            json["roof"] = {{"bound", roof->bound},
                            {"share", roof->share},
                            {"flopPerS", record.roofs->flop_per_s},
                            {"precision", one_line(record.roofs->precision)}};
        }
        add_judgements(record, json);
        return json;
    }

    [[nodiscard]] const std::string& setups() const { return setups_; }

private:
    static bool in_sweep(const Record& record) {
        return !record.tuning.empty() && record.experiment != ExperimentKind::versus;
    }

    void add_judgements(const Record& record, Json& json) {
        if (const auto found = nights_->cases.find(record.id); found != nights_->cases.end())
            json["trends"] = page_trends(found->second);
        for (auto [change, end] = changes_.equal_range(record.id); change != end; ++change) {
            const PhaseVerdict& phase = *change->second;
            json["changes"][one_line(phase.phase)] =
                page_ratio({phase.ratio, phase.low, phase.high, phase.verdict});
        }
        if (record.versus) json["versus"] = page_versus(*record.versus);
        if (record.tune) json["tune"] = page_tune(*record.tune, last_search(record.id));
        if (!in_sweep(record)) return;
        const std::span<const Groups::Member> rivals = sweeps_.of(record);
        if (rivals.size() < 2) return;
        const auto [sweep, fresh] = bests_.try_emplace(rivals.data());
        if (fresh)
            sweep->second = {bests_.size(),
                             &*std::ranges::min_element(rivals, {}, &Groups::Member::median_ns)};
        json["sweep"] = sweep->second.first;
        json["tied"] = !Groups::member(record).surely_slower_than(*sweep->second.second);
    }

    [[nodiscard]] Json last_search(const std::string& id) const {
        auto last = trials_.upper_bound({id, UINT64_MAX});
        return last == trials_.begin() || (--last)->first.first != id ? Json{} : last->second;
    }

    std::size_t setup_number(const Record& record) {
        Json settings = Json::object();
        for (const auto& [name, value] : record.settings)
            settings[one_line(name)] = one_line(value);
        TextMap params;
        for (const auto& [name, value] : record.params) params[name] = to_text(value);
        Json phases = Json::array();
        for (const Phase& phase : record.phases) {
            phases.push_back(Json::array(
                {one_line(phase.name), one_line(phase.unit), record.share_of_peak(phase) > 0}));
        }
        std::string text = embedded_json({{"job", one_line(record.name)},
                                          {"plugin", one_line(record.plugin)},
                                          {"sizeUnit", one_line(record.size_unit)},
                                          {"device", device_title(record.device, mixed_)},
                                          {"model", one_line(record.device.name)},
                                          {"peak", record.device.peak_bytes_per_s},
                                          {"build", one_line(record.build_text())},
                                          {"settings", std::move(settings)},
                                          {"tuning", record.tuning},
                                          {"params", one_line(settings_text(params))},
                                          {"phases", std::move(phases)}});
        const auto [known, fresh] = setup_numbers_.try_emplace(text, setup_numbers_.size());
        if (fresh) setups_ += (setups_.empty() ? "" : ",\n") + text;
        return known->second;
    }

    const Run* run_;
    const NightTable* nights_;
    std::set<std::string> mixed_;
    Groups sweeps_{[](const Record& record) { return record.tuning; }};
    std::map<const Groups::Member*, std::pair<std::size_t, const Groups::Member*>> bests_;
    std::unordered_map<const Record*, std::ptrdiff_t> first_alike_;
    std::map<std::pair<std::string, std::uint64_t>, Json> trials_;
    std::unordered_multimap<std::string_view, const PhaseVerdict*> changes_;
    std::unordered_map<std::string, std::size_t> setup_numbers_;
    std::string setups_;
};

}  // namespace

void append_page_cases(const Report& report, std::string& page) {
    CaseWriter writer{report};
    page += R"("cases":[)";
    const char* separator = "\n";
    for (const Record& record : report.latest.records)
        page.append(std::exchange(separator, ",\n")).append(embedded_json(writer.entry(record)));
    page.append("],\n\"setups\":[").append(writer.setups()).append("]");
}

std::string embedded_json(const Json& json) {
    return replaced(json_text(json), "<", "\\u003c");
}

std::string device_title(const RecordedDevice& device, const std::set<std::string>& mixed) {
    return one_line(device.label + (mixed.contains(device.label) ? " (" + device.name + ")" : ""));
}

}  // namespace runner
