#include "report/formats.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace runner {
namespace {

/// A spreadsheet would run a cell that begins like a formula.
std::string csv_text(std::string_view outside) {
    std::string text = printable(outside);
    if (trimmed(text).find_first_of("=+-@") == 0 || text.starts_with('\t')) text.insert(0, "'");
    if (text.find_first_of(",;\"\n\t") == std::string::npos) return text;
    return '"' + replaced(text, "\"", "\"\"") + '"';
}

std::string csv_number(double value) {
    return value > 0 ? fmt::format("{}", value) : "";
}

std::vector<std::string> csv_phase(const Record& record, const Phase& phase) {
    return {csv_text(phase.name),
            name_of(phase.clock),
            std::to_string(phase.samples_ns.size()),
            fmt::format("{}", phase.median_ns),
            fmt::format("{}", phase.mean_ns),
            fmt::format("{}", phase.min_ns),
            fmt::format("{}", phase.spread),
            csv_number(phase.command_sum_ns),
            csv_number(phase.wall_ns),
            std::to_string(phase.bytes),
            csv_number(std::round(phase.bytes_per_s())),
            csv_number(std::round(phase.items_per_s())),
            csv_text(phase.unit),
            csv_number(record.share_of_peak(phase))};
}

/// By the names of their columns.
TextMap csv_settings(const Record& record) {
    TextMap cells;
    for (const auto& [name, value] : record.params)
        cells["params." + name] =
            std::holds_alternative<std::string>(value) ? csv_text(to_text(value)) : to_text(value);
    for (const auto& [name, value] : record.settings) {
        if (!record.params.contains(name))
            cells[(find_setting(name) == nullptr ? "params." : "settings.") + name] =
                csv_text(value);
    }
    return cells;
}

std::string csv_rows(const Run& run, const Record& record, const std::set<std::string>& columns) {
    TextMap params;
    for (const auto& [name, value] : record.params) params[name] = to_text(value);
    std::string start;
    for (const std::string& cell :
         {run.info.started, record.id, record.name, record.plugin, std::to_string(record.size),
          record.device.label, record.device.name, record.device.driver, name_of(record.build),
          name_of(record.build_route), settings_text(params), name_of(record.status), record.reason,
          settings_text(record.outputs)}) {
        start += csv_text(cell) + ",";
    }
    std::string end = "," + csv_text(joined(record.notes(), "; "));
    TextMap settings = csv_settings(record);
    for (const std::string& column : columns) end += "," + settings[column];
    end += "\r\n";
    if (record.phases.empty()) {
        return start + std::string(csv_phase(record, {}).size() - 1, ',') + end;
    }
    std::string rows;
    for (const Phase& phase : record.phases) {
        rows += start + joined(csv_phase(record, phase), ",") + end;
    }
    return rows;
}

}  // namespace

std::string csv_report(const Report& report) {
    std::string csv =
        "started,id,name,plugin,size,device,device_name,driver,build,build_route,params,status,"
        "reason,outputs,phase,clock,samples,median_ns,mean_ns,min_ns,spread,command_sum_ns,wall_ns,"
        "bytes,bytes_per_s,items_per_s,unit,share_of_peak,notes";
    // Read twice, so that only one run is held at a time.
    const auto for_each_run = [&](const std::function<void(const Run&)>& visit) {
        for (const DatedFolder& dated : std::span{report.runs}.first(report.runs.size() - 1))
            visit(read_run(dated.folder, report.warn));
        visit(report.latest);
    };
    std::set<std::string> columns;
    for_each_run([&](const Run& run) {
        for (const Record& record : run.records) {
            for (const auto& [column, cell] : csv_settings(record)) columns.insert(column);
        }
    });
    for (const std::string& column : columns) csv += "," + csv_text(column);
    csv += "\r\n";
    for_each_run([&](const Run& run) {
        for (const Record& record : run.records) csv += csv_rows(run, record, columns);
    });
    return csv;
}

}  // namespace runner
