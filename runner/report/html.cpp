// The page is page/report.html with its style, its scripts and the results written into it.
#include "report/comparison_text.hpp"
#include "report/formats.hpp"
#include "results/groups.hpp"
#include "results/tally.hpp"
#include "system/host.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <cmath>

namespace runner {
namespace {

/// A label of several models must not make one line of a chart.
std::string device_title(const Record& record, const std::set<std::string>& mixed) {
    const RecordedDevice& device = record.device;
    return one_line(device.label + (mixed.contains(device.label) ? " (" + device.name + ")" : ""));
}

Json page_case(const Record& record, const std::set<std::string>& mixed) {
    Json phases = Json::array();
    for (const Phase& phase : record.phases) {
        phases.push_back({{"name", one_line(phase.name)},
                          {"main", &phase == record.main_phase()},
                          {"ns", phase.median_ns},
                          {"spread", phase.spread},
                          {"bytesPerS", std::round(phase.bytes_per_s())},
                          {"itemsPerS", std::round(phase.items_per_s())},
                          {"unit", one_line(phase.unit)},
                          {"share", record.share_of_peak(phase)},
                          {"cached", record.served_from_cache(phase)}});
    }
    return {{"id", one_line(record.id)},
            {"job", one_line(record.name)},
            {"size", record.size},
            {"sizeUnit", one_line(record.size_unit)},
            {"device", device_title(record, mixed)},
            {"peak", record.device.peak_bytes_per_s},
            {"build", one_line(record.build_text())},
            {"settings", one_line(settings_text(record.settings))},
            {"status", name_of(record.status)},
            {"expected", record.expected},
            {"expectation",
             printable(record.expectation ? record.expectation->why() : record.expect_failure)},
            {"reason", printable(is_failure(record.status) ? record.fault_text() : record.reason)},
            {"notes", printable(joined(record.notes(), "; "))},
            {"outputs", printable(settings_text(record.outputs))},
            {"reproduce", printable(record.reproduce)},
            {"phases", std::move(phases)}};
}

Json page_environment(const Run& run, const std::set<std::string>& mixed) {
    Json facts = Json::array();
    const RunInfo& info = run.info;
    for (const auto& [what, fact] : {std::pair{"Started", info.started},
                                     {"Host", info.host.name},
                                     {"Processor", info.host.processor},
                                     {"Threads", std::to_string(info.host.threads)},
                                     {"System", info.host.os},
                                     {"Runner", info.runner_version}}) {
        facts.push_back(Json::array({what, one_line(fact)}));
    }
    std::map<std::string, const RecordedDevice*> devices;
    for (const Record& record : run.records) devices[device_title(record, mixed)] = &record.device;
    for (const auto& [label, device] : devices) {
        std::string text = device->name + "; " + device->platform + ", driver " + device->driver;
        if (device->peak_bytes_per_s > 0) {
            text += "; measured peak " + rate_text(device->peak_bytes_per_s, "B/s");
        }
        facts.push_back(Json::array({one_line(label), one_line(text)}));
    }
    return facts;
}

Json page_data(const Report& report) {
    const Trends trends = report.runs.size() > 1 ? read_trends(report.runs, report.warn) : Trends{};
    const std::set<std::string> mixed = mixed_labels(report.latest.records);
    Tally tally;
    Json cases = Json::array();
    for (const Record& record : report.latest.records) {
        tally.add(record);
        Json entry = page_case(record, mixed);
        Json& trend = entry["trend"] = Json::array();
        if (const auto found = trends.find(record.id); found != trends.end()) {
            for (const double time : found->second)
                trend.push_back(std::llround(std::min(time, 1e18)));
        }
        cases.push_back(std::move(entry));
    }
    Json dates = Json::array();
    for (const DatedFolder& run : report.runs) dates.push_back(one_line(run.started));
    Json problems = Json::array();
    for (const std::string& problem : run_problems(report)) problems.push_back(printable(problem));
    for (const Record& record : report.latest.records) {
        if (record.status != Status::passed || !record.fails_the_run()) continue;
        problems.push_back(printable(fmt::format("{}: {}; {}", record.outcome_word(), record.id,
                                                 record.expectation_text())));
    }
    return {{"summary", tally.text()},
            {"problems", std::move(problems)},
            {"comparison", report.comparison ? comparison_json(*report.comparison) : Json{}},
            {"environment", page_environment(report.latest, mixed)},
            {"dates", std::move(dates)},
            {"cases", std::move(cases)}};
}

}  // namespace

std::string html_report(const Report& report) {
    const fs::path folder = data_folder() / "page";
    std::string scripts;
    for (const char* script : {"elements.js", "units.js", "charts.js", "table.js", "report.js"}) {
        scripts += read_file(folder / script);
    }
    std::string page = read_file(folder / "report.html");
    page = replaced(page, "@STYLE@", read_file(folder / "report.css"));
    page = replaced(page, "@SCRIPTS@", scripts);
    // Last, so that no result is taken for a placeholder; and with no '<' to end its element.
    return replaced(page, "@DATA@", replaced(json_text(page_data(report)), "<", "\\u003c"));
}

}  // namespace runner
