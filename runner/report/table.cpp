#include "report/table.hpp"

#include "report/build_table.hpp"
#include "report/profile_text.hpp"
#include "report/sheet.hpp"
#include "report/tuning_text.hpp"
#include "report/versus_table.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <unordered_map>

namespace runner {
namespace {

constexpr std::size_t note_indent = 6;

std::string table_title(const Record& record) {
    const std::string job =
        record.name == record.plugin ? record.name : record.name + " (" + record.plugin + ")";
    return fmt::format("{} on {} ({}), {} {}", job, record.device.label, record.device.name,
                       name_of(record.build), settings_text(record.settings));
}

/// The parameters that the config left open, and how the kernels were built.
std::string set_up_text(const Record& record) {
    TextMap settled;
    for (const auto& [name, value] : record.params) {
        const auto asked = record.settings.find(name);
        const bool open = asked == record.settings.end() || asked->second == "auto";
        if (open && !to_text(value).empty()) settled[name] = to_text(value);
    }
    std::string text = settings_text(settled);
    if (record.kernel_digest.empty() || record.profile) return text;
    const char* cache = "driver cache possible";
    if (record.build_cache == BuildCache::off) cache = "driver cache off";
    if (record.build_cache == BuildCache::worker) cache = "reused";
    return fmt::format("{}{}{} build {} ({})", text, text.empty() ? "" : "; ",
                       name_of(record.build_route), time_text(record.build_ns), cache);
}

std::vector<std::string> phase_cells(const Record& record, const Phase& phase) {
    const auto time = [](double nanoseconds) {
        return nanoseconds > 0 ? time_text(nanoseconds) : "";
    };
    const auto rate = [](double value, const char* unit) {
        return value > 0 ? rate_text(value, unit) : "";
    };
    const double share = record.share_of_peak(phase);
    return {&phase == record.phases.data() ? size_text(record.size, record.size_unit) : "",
            phase.name,
            time_text(phase.median_ns),
            time_text(phase.mean_ns),
            time_text(phase.min_ns),
            fmt::format("{:.{}f}%", 100 * phase.spread, phase.spread < 1 ? 1 : 0),
            time(phase.command_sum_ns),
            time(phase.wall_ns),
            rate(phase.bytes_per_s(), "B/s"),
            rate(phase.items_per_s(), ""),
            share > 0 ? fmt::format("{:.0f}%", 100 * share) : ""};
}

/// What the compiler and the kernels had to say.
std::vector<std::string> said(const Record& record, bool verbose) {
    std::vector<std::string> parts;
    if (!record.build_log.empty())
        parts.push_back(verbose ? "the compiler warned:\n" + record.build_log
                                : "the compiler warned; --verbose shows it");
    if (!record.log.empty())
        parts.push_back(verbose ? "it printed:\n" + trimmed(record.log)
                                : "it printed some output; --verbose shows it");
    return parts;
}

std::string roof_text(const Record& record, const Phase& timed, const NearestRoof& roof) {
    const Roofs& roofs = record.roofs.value();
    std::string limit = rate_text(record.device.peak_bytes_per_s, "B/s");
    if (roof.bound == Bound::arithmetic)
        limit = rate_text(roofs.flop_per_s, "FLOP/s") + " in " + roofs.precision;
    if (roof.bound == Bound::launch) limit = time_text(roof.share * timed.median_ns) + " if empty";
    return fmt::format("{}-bound, at {:.0f}% of that roof ({})", name_of(roof.bound),
                       100 * roof.share, limit);
}

std::string result_text(const Record& record, std::size_t sweep_size) {
    std::vector<std::string> parts{counted(record.iterations, "iteration")};
    const std::string aim =
        record.experiment == ExperimentKind::versus ? "enough for a verdict" : "stable";
    if (record.stopped == Stopped::stable) parts.back() += " (" + aim + ")";
    if (record.stopped == Stopped::budget) parts.back() += " (at the limit of time or samples)";
    if (!record.verified) parts.emplace_back("unverified");
    if (sweep_size > 0) parts.push_back(fmt::format("* fastest of {}", sweep_size));
    for (const Phase& phase : record.phases) {
        if (record.served_from_cache(phase)) parts.emplace_back("above peak: served from cache");
        if (const auto roof = record.nearest_roof(phase))
            parts.push_back(roof_text(record, phase, *roof));
        if (const double times = record.speed_up_over(phase); times > 0) {
            parts.push_back(
                fmt::format("the kernel takes {:#.3g}x the time of {}", 1 / times, phase.name));
        }
    }
    if (!record.outputs.empty()) parts.push_back(settings_text(record.outputs));
    return joined(parts, "; ");
}

class TablePrinter {
public:
    TablePrinter(const Style& style, const Print& print, bool verbose)
        : style_{&style}, print_{&print}, verbose_{verbose} {}

    void add(const Record& record, std::size_t sweep_size) {
        // A long table is printed in parts, which keeps memory flat and the header in sight.
        constexpr std::size_t most_cases = 100;
        if (table_title(record) != title_ || cases_ == most_cases) flush();
        title_ = table_title(record);
        ++cases_;
        if (record.status != Status::passed) {
            const std::string line =
                fmt::format("{} {}: {}", size_text(record.size, record.size_unit),
                            name_of(record.status), first_line(record.reason));
            const std::string text = wrapped(line, 2, note_indent - 2);
            note(record.failed_unexpectedly() ? style_->bad(text) : text);
            // A build's or a crash's reason holds it already.
            if (record.status == Status::wrong) note_once(said(record, verbose_));
            return;
        }
        if (!table_) table_.emplace("rlrrrrrrrrr", header(record));
        for (const Phase& phase : record.phases) table_->row(phase_cells(record, phase));
        // Said once for as long as it holds.
        const std::string set_up = set_up_text(record);
        const std::string same_but_for_cache = set_up.substr(0, set_up.rfind(" ("));
        if (std::exchange(set_up_, same_but_for_cache) != same_but_for_cache) {
            note(wrapped(set_up, note_indent));
        }
        std::vector<std::string> notes = record.notes();
        std::ranges::copy(said(record, verbose_), std::back_inserter(notes));
        note_once(notes);
        if (verbose_) note(wrapped(kernels_text(record), note_indent, 2));
        if (record.profile && !record.versus)
            note(wrapped(profile_summary(*record.profile), note_indent, 2));
        const std::string result = wrapped(result_text(record, sweep_size), note_indent);
        note(sweep_size > 0 ? style_->good(result) : result);
    }

    void flush() {
        if (cases_ == 0) return;
        (*print_)(style_->strong(wrapped(trimmed(title_), 0, 2)) + opening_ +
                  (table_ ? table_->text() : "") + "\n");
        table_.reset();
        opening_.clear();
        set_up_.clear();
        notes_.clear();
        cases_ = 0;
    }

private:
    static std::vector<std::string> header(const Record& record) {
        const Phase* main = record.main_phase();
        const std::string unit = main == nullptr || main->unit.empty() ? "items" : main->unit;
        return {"size",    "phase", "median",  "mean",      "min", "spread",
                "cmd sum", "wall",  "bytes/s", unit + "/s", "peak"};
    }

    void note_once(const std::vector<std::string>& notes) {
        const std::string text = joined(notes, "\n");
        if (std::exchange(notes_, text) != text) note(wrapped(text, note_indent, 2));
    }

    void note(const std::string& text) {
        if (table_) return table_->note(text);
        opening_ += text;
    }

    const Style* style_;
    const Print* print_;
    bool verbose_;
    std::string title_;
    std::string opening_;
    std::string set_up_;
    std::string notes_;
    std::optional<Columns> table_;
    std::size_t cases_ = 0;
};

/// Empty unless the case has the least time of a sweep; then how many of the others it surely
/// beats.
std::optional<std::size_t> rivals_beaten(const Record& record,
                                         std::span<const Groups::Member> rivals) {
    if (rivals.size() < 2 || record.experiment == ExperimentKind::versus) return std::nullopt;
    const Groups::Member& best = *std::ranges::min_element(rivals, {}, &Groups::Member::median_ns);
    if (best.id_hash != Groups::member(record).id_hash) return std::nullopt;
    return std::ranges::count_if(
        rivals, [&](const Groups::Member& other) { return other.surely_slower_than(best); });
}

std::string versus_hint(const Record& record) {
    if (record.tuning.size() != 1) return "--versus";
    const std::string& axis = record.tuning.front();
    return "--versus " + (record.params.contains(axis) ? "params." + axis : axis);
}

std::string failure_text(const Record& record, const std::string& whole_reason,
                         const Style& style) {
    constexpr std::size_t most_lines = 30;
    std::vector<std::string> reason = split(whole_reason, "\n");
    if (reason.size() > most_lines) {
        reason.erase(reason.begin() + most_lines / 2, reason.end() - most_lines / 2);
        reason.insert(reason.begin() + most_lines / 2, "[the rest is in results.jsonl]");
    }
    const std::string heading = record.outcome_word() + ": " + one_line(record.id);
    const std::string text = (record.fails_the_run() ? style.bad(heading) : heading) + "\n" +
                             wrapped(record.expectation_text(), 2);
    return text + wrapped(joined(reason, "\n"), 2) + "  " + one_line(record.reproduce) + "\n\n";
}

}  // namespace

std::string kernels_text(const Record& record) {
    std::string text;
    for (const auto& [name, facts] : record.kernels) {
        text +=
            fmt::format("{}: {} launch{}", name, facts.launches, facts.launches == 1 ? "" : "es");
        if (facts.median_ns > 0) text += ", " + time_text(facts.median_ns);
        text += fmt::format(", {} local, {} private", bytes_text(facts.local_bytes),
                            bytes_text(facts.private_bytes));
        text += facts.registers > 0 ? ", " + counted(facts.registers, "register") + "\n" : "\n";
    }
    return trimmed(text);
}

void print_tables(const LastAttempts& records, const Style& style, bool verbose,
                  const Print& print) {
    Groups sweeps{[](const Record& record) { return record.tuning; }};
    Groups builds{[](const Record& /*record*/) { return std::vector<std::string>{"build"}; }};
    records.for_each([&](const Record& record) {
        if (record.experiment != ExperimentKind::versus) sweeps.add(record);
        builds.add(record);
    });
    BuildTables pairs;
    VersusTables versus_groups;
    Sheets sheets;
    bool any_tuned = false;
    TablePrinter printer{style, print, verbose};
    Columns winners{"llrrl", {"job", "device", "size", "median", "settings"}};
    records.for_each([&](const Record& record) {
        const std::size_t sweep_size = sweeps.of(record).size();
        const std::optional<std::size_t> beaten = rivals_beaten(record, sweeps.of(record));
        const bool won = beaten && *beaten + 1 == sweep_size;
        if (verbose || !is_on_a_sheet(record)) printer.add(record, won ? sweep_size : 0);
        sheets.add(record);
        versus_groups.add(record);
        any_tuned = any_tuned || record.tune;
        if (!record.versus || record.versus->axis != "build") pairs.add(record, builds.of(record));
        if (!beaten) return;
        const std::string outcome = won ? settings_text(record.settings)
                                        : fmt::format("{} are too close to tell; try {}",
                                                      sweep_size - *beaten, versus_hint(record));
        winners.row({record.name + " " + name_of(record.build), record.device.label,
                     size_text(record.size, record.size_unit),
                     time_text(record.main_phase()->median_ns),
                     outcome + (record.verified ? "" : " (unverified)")});
    });
    printer.flush();
    if (!winners.empty()) print(style.strong("Fastest of each sweep\n") + winners.text() + "\n");
    print(pairs.text(style));
    print(versus_groups.text(style));
    if (any_tuned)
        records.for_each([&](const Record& record) { print(tuning_text(record, style)); });
    for (const auto& [device, page] : sheets.pages())
        print(style.strong(wrapped("Limits of " + device, 0, 2)) + page + "\n");
}

void print_failures(const LastAttempts& records, const Style& style, const Print& print) {
    // By a long reason's hash, such as a compiler's log: the first case that had it.
    std::unordered_map<std::size_t, std::string> printed;
    const auto reason_of = [&](const Record& record) {
        std::string fault = record.fault_text();
        if (fault.find('\n') == std::string::npos) return fault;
        const auto [first, fresh] = printed.emplace(std::hash<std::string>{}(fault), record.id);
        return fresh ? fault : "as for " + one_line(first->second);
    };
    records.for_each([&](const Record& record) {
        if (record.needs_a_look()) return print(failure_text(record, reason_of(record), style));
        if (!record.earlier_failure.empty())
            print(wrapped(one_line(record.id) + ": " + record.fault_text(), 0, 2) + "\n");
        if (record.expectation_text().empty()) return;
        print(style.good("now passes: " + one_line(record.id)) + "\n" +
              wrapped(record.expectation_text(), 2) + "\n");
    });
}

}  // namespace runner
