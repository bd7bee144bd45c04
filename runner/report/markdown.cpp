#include "report/comparison_text.hpp"
#include "report/formats.hpp"
#include "results/tally.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>

namespace runner {
namespace {

/// The zero-width space keeps a name from mentioning a user or becoming a link.
std::string markdown_text(std::string_view outside) {
    std::string text;
    for (const char character : one_line(outside)) {
        if (character == '<' || character == '>' || character == '&') {
            text += fmt::format("&#{};", int{character});
            continue;
        }
        if (std::string_view{"\\`*_[]|~#!$"}.find(character) != std::string_view::npos)
            text += '\\';
        text += character;
        if (character == '@' || text.ends_with(":/") || text.ends_with("www")) text += "&#8203;";
    }
    return text;
}

std::string markdown_row(const std::vector<std::string>& cells) {
    std::string row = "|";
    for (const std::string& cell : cells) row += " " + markdown_text(cell) + " |";
    return row + "\n";
}

/// Indented, since no text can close such a block.
std::string markdown_block(const std::string& outside) {
    return "    " + replaced(printable(trimmed(outside)), "\n", "\n    ") + "\n\n";
}

std::string markdown_failures(const Report& report) {
    std::string text;
    for (const std::string& problem : run_problems(report)) text += markdown_block(problem);
    for (const Record& record : report.latest.records) {
        if (!record.needs_a_look()) continue;
        text += fmt::format(
            "**{}**{}: {}\n\n{}", record.outcome_word(),
            record.fails_the_run() ? "" : " (expected)", markdown_text(record.id),
            markdown_block(joined(split(record.expectation_text() + "\n" + record.fault_text() +
                                            "\n" + record.reproduce,
                                        "\n"),
                                  "\n")));
    }
    return text.empty() ? "" : "### Failures\n\n" + text;
}

std::string markdown_changes(const Comparison& comparison) {
    std::string rows;
    for (const Verdict verdict : {Verdict::slower, Verdict::faster}) {
        for (const PhaseVerdict& phase : comparison.phases) {
            if (phase.verdict != verdict) continue;
            rows += markdown_row({name_of(verdict), phase.id, phase.phase, time_text(phase.old_ns),
                                  time_text(phase.new_ns), ratio_with_interval(phase)});
        }
    }
    std::string text = "### Against earlier runs\n\n" + comparison_summary(comparison) + "\n\n";
    if (!rows.empty()) {
        text += "| Verdict | Case | Phase | Old | New | Ratio (95% interval) |\n";
        text += "|---|---|---|--:|--:|--:|\n" + rows + "\n";
    }
    for (const CaseChange& change : comparison.failing_otherwise) {
        text += markdown_block(change.id + ": " + change.detail);
    }
    if (comparison.environment.empty()) return text;
    return text + "What else differs:\n\n" + markdown_block(joined(comparison.environment, "\n"));
}

std::string markdown_result(const Record& record) {
    const Phase* phase = record.main_phase();
    if (phase == nullptr) {
        return markdown_row(
            {record.id, name_of(record.status) + ": " + first_line(record.reason), "", "", "", ""});
    }
    const double share = record.share_of_peak(*phase);
    const char* cached = record.served_from_cache(*phase) ? " (cache)" : "";
    const std::string notes = joined(record.notes(), "; ");
    return markdown_row({record.id,
                         record.outcome_word() + (notes.empty() ? "" : " (" + notes + ")"),
                         time_text(phase->median_ns), fmt::format("{:.1f}%", 100 * phase->spread),
                         phase->bytes > 0 ? rate_text(phase->bytes_per_s(), "B/s") : "",
                         share > 0 ? fmt::format("{:.0f}%{}", 100 * share, cached) : ""});
}

}  // namespace

std::string markdown_report(const Report& report) {
    const Run& run = report.latest;
    Tally tally;
    std::string rows;
    for (const Record& record : run.records) {
        tally.add(record);
        rows += markdown_result(record);
    }
    for (const std::string& id : run.info.not_run)
        rows += markdown_row({id, "not run", "", "", "", ""});
    std::string text =
        fmt::format("## clrunner: {}\n\nRun on {} at {}.\n\n", tally.text(),
                    markdown_text(run.info.host.name), markdown_text(run.info.started));
    text += markdown_failures(report);
    if (const std::string unused = unused_expectations_text(run.info); !unused.empty())
        text += "### Unused expectations\n\n" + markdown_block(unused);
    if (report.comparison) text += markdown_changes(*report.comparison);
    return text +
           "### Results\n\n| Case | Status | Kernel | Spread | Throughput | Of peak |\n"
           "|---|---|--:|--:|--:|--:|\n" +
           rows;
}

}  // namespace runner
