#include "report/build_table.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {
namespace {

std::string quotient_text(double value, double base) {
    return base > 0 ? fmt::format("{:.{}f}x", value / base, value < base / 10 ? 3 : 2) : "";
}

}  // namespace

void BuildTables::add(const Record& record, std::span<const Groups::Member> builds) {
    const auto found = std::ranges::find(builds, Build::source, &Groups::Member::build);
    if (record.build == Build::source || found == builds.end()) return;
    const Groups::Member& source = *found;
    const Groups::Member own = Groups::member(record);
    // No driver tells whether its cache served a build.
    const bool both_compiled =
        own.build_cache == BuildCache::off && source.build_cache == BuildCache::off;
    const std::string title = fmt::format(
        "{} on {}, {} against source {}", record.name, record.device.label, record.build_text(),
        settings_text(record.settings) + (record.verified ? "" : " (unverified)"));
    const std::vector<std::string> header{"size",  "kernel",    "of source", "ratio",
                                          "build", "of source", "ratio",     "variant"};
    std::string variant = own.variant.empty() ? "" : "same";
    if (own.variant != source.variant) variant = own.variant + ", not " + source.variant;
    tables_.try_emplace(title, "rrrrrrrl", header)
        .first->second.row(
            {size_text(record.size, record.size_unit), time_text(own.median_ns),
             time_text(source.median_ns), quotient_text(own.median_ns, source.median_ns),
             time_text(own.build_ns), time_text(source.build_ns),
             both_compiled ? quotient_text(own.build_ns, source.build_ns) : "", variant});
}

std::string BuildTables::text(const Style& style) const {
    std::string text;
    for (const auto& [title, table] : tables_) {
        text += style.strong(wrapped(trimmed(title), 0, 2)) + table.text() + "\n";
    }
    return text;
}

}  // namespace runner
