#include "report/sheet.hpp"

#include "report/columns.hpp"
#include "stats/summary.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <set>

namespace runner {
namespace {

using Figure = Sheets::Figure;

std::string as_rate(const Figure& figure, const char* unit) {
    return figure.otherwise.empty() ? rate_text(figure.per_s, unit) : figure.otherwise;
}

/// A mean over many operations is known to a fraction of a nanosecond.
std::string short_time_text(double nanoseconds) {
    return nanoseconds < 99 ? fmt::format("{:.1f} ns", nanoseconds) : time_text(nanoseconds);
}

std::string as_time(const Figure& figure) {
    return figure.otherwise.empty() ? short_time_text(1e9 / figure.per_s) : figure.otherwise;
}

const std::map<std::uint64_t, Figure>& by_size(const Sheets::Figures& figures,
                                               std::string_view name) {
    static const std::map<std::uint64_t, Figure> none;
    const auto found = figures.find(std::string{name});
    return found == figures.end() ? none : found->second;
}

std::string sheet_line(const std::string& title, const std::vector<std::string>& parts) {
    return parts.empty() ? "" : wrapped(fmt::format("{:<15}{}", title, joined(parts, "; ")), 2, 15);
}

std::string arithmetic_line(const Sheets::Figures& figures) {
    std::vector<std::string> parts;
    for (const char* type : {"f16", "f32", "f64", "i32"}) {
        for (const auto& [size, figure] : by_size(figures, type))
            parts.push_back(
                fmt::format("{} {}", type, as_rate(figure, *type == 'i' ? "OP/s" : "FLOP/s")));
    }
    return sheet_line("multiply-add", parts);
}

std::string line_by_size(const Sheets::Figures& figures, const char* access, const char* title,
                         const char* unit) {
    std::vector<std::string> parts;
    for (const auto& [size, figure] : by_size(figures, access))
        parts.push_back(as_rate(figure, unit) + " in " + size_text(size, "bytes"));
    return sheet_line(title, parts);
}

std::string level_lines(const Sheets::Figures& figures) {
    std::map<std::uint64_t, double> latencies_ns;
    for (const auto& [size, figure] : by_size(figures, "chase")) {
        if (figure.otherwise.empty()) latencies_ns[size] = 1e9 / figure.per_s;
    }
    std::string text;
    for (const auto& [name, bytes, latency_ns] : memory_levels(latencies_ns)) {
        std::vector<std::string> parts{short_time_text(latency_ns) + " a load"};
        if (name != "memory") parts.push_back("holds at least " + size_text(bytes, "bytes"));
        // A level that no working set has outgrown may be the memory itself.
        const bool is_cache = name != "memory" && bytes < latencies_ns.rbegin()->first;
        text += sheet_line(is_cache ? name + " cache" : name, parts);
    }
    return text;
}

std::string memory_table(const Sheets::Figures& figures) {
    constexpr std::array accesses{"read", "write", "copy", "chase"};
    std::set<std::uint64_t> sizes;
    for (const std::string_view access : accesses) {
        // Latencies have more sizes than a page has room for.
        if (access == "chase" && !sizes.empty()) break;
        for (const auto& [size, figure] : by_size(figures, access)) sizes.insert(size);
    }
    Columns table{"rrrrr", {"working set", "read", "write", "copy", "latency"}};
    for (const std::uint64_t size : sizes) {
        std::vector<std::string> cells{size_text(size, "bytes")};
        for (const char* access : accesses) {
            const auto& all = by_size(figures, access);
            std::string& cell = cells.emplace_back();
            if (all.contains(size))
                cell = access == accesses.back() ? as_time(all.at(size))
                                                 : as_rate(all.at(size), "B/s");
        }
        table.row(std::move(cells));
    }
    return table.empty() ? "" : "\n" + table.text();
}

std::string overhead_table(const Sheets::Figures& figures) {
    Columns table{"lrl", {"overhead", "time", ""}};
    for (const auto& [call, title] : std::to_array<std::pair<std::string_view, const char*>>(
             {{"start", "empty launch, from enqueue to its start"},
              {"end", "empty launch, until clFinish returns"},
              {"launches", "each of many launches in a row"},
              {"finish", "clFinish on an idle queue"},
              {"buffer", "make and write a buffer of {}"},
              {"map", "map, read and unmap {}"},
              {"upload", "upload {}"},
              {"download", "download {}"},
              {"build", "build a tiny kernel and launch it"}})) {
        for (const auto& [size, figure] : by_size(figures, call)) {
            table.row({replaced(title, "{}", size_text(size, "bytes")), as_time(figure),
                       call == "launches" && figure.otherwise.empty()
                           ? fmt::format("{:.0f} a second", figure.per_s)
                           : ""});
        }
    }
    return table.empty() ? "" : "\n" + table.text();
}

}  // namespace

std::vector<MemoryLevel> memory_levels(const std::map<std::uint64_t, double>& latencies_ns) {
    // Within a level the latency still creeps up, as address translation misses more often.
    constexpr double flat = 1.5;
    constexpr double next_level = 1.9;
    std::vector<MemoryLevel> levels;
    std::vector<double> plateau;
    double before_ns = 0;
    std::uint64_t last_bytes = 0;
    for (const auto& [bytes, latency_ns] : latencies_ns) {
        const double smaller_ns = std::exchange(before_ns, latency_ns);
        const double next_from_ns = levels.empty() ? 0 : next_level * levels.back().latency_ns;
        if (latency_ns >= next_from_ns) {
            // A level takes two points; one alone lies on the slope between levels.
            if (smaller_ns < next_from_ns || latency_ns >= flat * smaller_ns) continue;
            levels.push_back({fmt::format("level {}", levels.size() + 1), 0, 0});
            plateau = {smaller_ns};
        }
        plateau.push_back(latency_ns);
        levels.back().latency_ns = median(plateau);
        last_bytes = bytes;
        // A working set that is well above the plateau has begun to spill out of the level.
        if (latency_ns < flat * levels.back().latency_ns || levels.back().bytes == 0)
            levels.back().bytes = bytes;
    }
    constexpr std::uint64_t larger_than_caches = 512U << 20U;
    if (last_bytes >= larger_than_caches)
        levels.back() = {"memory", last_bytes, levels.back().latency_ns};
    return levels;
}

void Sheets::add(const Record& record) {
    if (!is_on_a_sheet(record)) return;
    Sheet& sheet =
        sheets_[one_line(fmt::format("{} ({}; {} {})", record.device.label, record.device.name,
                                     record.device.platform, record.device.driver))];
    std::string name;
    for (const char* key : {"type", "access", "call"}) {
        if (record.params.contains(key)) name = one_line(to_text(record.params.at(key)));
    }
    Figure& figure = sheet.figures[name][record.size];
    const Phase* main = record.main_phase();
    if (record.status == Status::passed && main != nullptr) {
        figure.per_s =
            std::max(figure.per_s, main->bytes > 0 ? main->bytes_per_s() : main->items_per_s());
    } else {
        figure.otherwise = record.outcome_word();
    }
    if (record.status == Status::skipped) sheet.notes.insert(name + " " + record.status_text());
    for (const std::string& note : record.notes()) sheet.notes.insert(note);
}

std::map<std::string, std::string> Sheets::pages() const {
    std::map<std::string, std::string> all;
    for (const auto& [device, sheet] : sheets_) {
        const Figures& figures = sheet.figures;
        std::string page = arithmetic_line(figures) + level_lines(figures) +
                           line_by_size(figures, "local", "local memory", "B/s") +
                           line_by_size(figures, "atomic", "atomic add", "OP/s") +
                           memory_table(figures) + overhead_table(figures);
        if (!sheet.notes.empty()) page += "\n";
        for (const std::string& note : sheet.notes) page += wrapped(one_line(note), 2, 2);
        all[device] = page;
    }
    return all;
}

}  // namespace runner
