#include "report/related_cases.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {
namespace {

bool is_timed(const Record& record) {
    return record.status == Status::passed && record.main_phase() != nullptr;
}

std::string workload_key(const Record& record, const Settings& settings) {
    return fmt::format("{}/{}/{}/{}/{}", record.name, record.plugin, record.size,
                       record.device.label, settings_text(settings));
}

std::string sweep_key(const Record& record) {
    Settings fixed = record.settings;
    for (const std::string& key : record.tuning) fixed.erase(key);
    return workload_key(record, fixed) + "/" + record.build;
}

std::string variant_of(const Record& record) {
    const auto variant = record.params.find("variant");
    return variant == record.params.end() ? "" : to_text(variant->second);
}

std::string ratio_text(double value, double base) {
    return base > 0 ? fmt::format("{:.{}f}x", value / base, value < base / 10 ? 3 : 2) : "";
}

}  // namespace

void Sweeps::add(const Record& record) {
    if (!is_timed(record)) return;
    Best& best = best_[sweep_key(record)];
    const double median_ns = record.main_phase()->median_ns;
    if (best.rivals++ == 0 || median_ns < best.median_ns) {
        best.id = record.id;
        best.median_ns = median_ns;
    }
}

std::size_t Sweeps::won_among(const Record& record) const {
    const auto best = best_.find(sweep_key(record));
    const bool won = best != best_.end() && best->second.id == record.id && best->second.rivals > 1;
    return won ? best->second.rivals : 0;
}

void BuildPairs::note_source(const Record& record) {
    if (!is_timed(record) || record.build != name_of(Build::source)) return;
    sources_[workload_key(record, record.settings)] = {record.main_phase()->median_ns,
                                                       record.build_ns, variant_of(record)};
}

void BuildPairs::pair_with_source(const Record& record) {
    if (!is_timed(record) || record.build == name_of(Build::source)) return;
    const auto found = sources_.find(workload_key(record, record.settings));
    if (found == sources_.end()) return;
    const Source& source = found->second;
    const std::string title =
        fmt::format("{} on {}, {} against source {}", record.name, record.device.label,
                    record.build_text(), settings_text(record.settings));
    const std::vector<std::string> header{"size",  "kernel",    "of source", "ratio",
                                          "build", "of source", "ratio",     "variant"};
    const double kernel_ns = record.main_phase()->median_ns;
    const std::string variant = variant_of(record);
    tables_.try_emplace(title, "rrrrrrrl", header)
        .first->second.row(
            {size_text(record.size, record.size_unit), time_text(kernel_ns),
             time_text(source.kernel_ns), ratio_text(kernel_ns, source.kernel_ns),
             time_text(record.build_ns), time_text(source.build_ns),
             ratio_text(record.build_ns, source.build_ns),
             variant == source.variant ? "same" : variant + ", not " + source.variant});
}

std::string BuildPairs::text(const Style& style) const {
    std::string text;
    for (const auto& [title, table] : tables_) {
        text += style.strong(wrapped(trimmed(title), 0, 2)) + table.text() + "\n";
    }
    return text;
}

}  // namespace runner
