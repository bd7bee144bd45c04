#include "judge/tally.hpp"
#include "report/comparison_text.hpp"
#include "report/formats.hpp"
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

/// Indented, since no text can close such a block. A long one loses its middle.
std::string markdown_block(const std::string& outside) {
    constexpr std::size_t half = 1000;
    const std::string text = outside.size() <= 3 * half
                                 ? outside
                                 : outside.substr(0, half) + "\n[the rest is in results.jsonl]\n" +
                                       outside.substr(outside.size() - half);
    return "    " + joined(split(printable(trimmed(text)), "\n"), "\n    ") + "\n\n";
}

/// Takes whole pieces until it is full, and then counts them.
class BoundedText {
public:
    explicit BoundedText(std::uint64_t most_bytes) : most_bytes_{most_bytes} {}

    /// It is written with the first piece that follows.
    void heading(std::string text) { heading_ = std::move(text); }

    void add(const std::string& piece) {
        constexpr std::size_t room_for_ending = 200;
        if (left_out_ > 0 ||
            text_.size() + heading_.size() + piece.size() + room_for_ending > most_bytes_) {
            ++left_out_;
            return;
        }
        text_ += std::exchange(heading_, "") + piece;
    }

    [[nodiscard]] std::string text() const {
        if (left_out_ == 0) return text_;
        return text_ +
               fmt::format(
                   "\nLeft out, to stay within {} bytes: {} more. The HTML report has all.\n",
                   most_bytes_, left_out_);
    }

private:
    std::uint64_t most_bytes_;
    std::string text_;
    std::string heading_;
    std::uint64_t left_out_ = 0;
};

std::string markdown_failure(const std::vector<const Record*>& alike) {
    constexpr std::size_t most_ids = 10;
    const Record& first = *alike.front();
    std::string text =
        fmt::format("**{}**{}: {}\n\n{}", first.outcome_word(),
                    first.fails_the_run() ? "" : " (expected)", markdown_text(first.id),
                    markdown_block(first.expectation_text() + "\n" + first.fault_text() + "\n" +
                                   first.reproduce));
    if (alike.size() > 1) text += "Likewise:\n\n";
    for (std::size_t i = 1; i < std::min(alike.size(), most_ids); ++i) {
        const std::string reason = first_line(alike[i]->fault_text());
        text += "- " +
                markdown_text(alike[i]->id +
                              (reason == first_line(first.fault_text()) ? "" : ": " + reason)) +
                "\n";
    }
    if (alike.size() > most_ids) text += fmt::format("- and {} more\n", alike.size() - most_ids);
    return alike.size() > 1 ? text + "\n" : text;
}

void add_failures(const Report& report, BoundedText& page) {
    page.heading("### Failures\n\n");
    for (const auto& alike : failures_by_cause(report.latest)) page.add(markdown_failure(alike));
    for (const std::string& failure : run_failures(report.judgement))
        page.add(markdown_block(failure));
    page.heading("### About the run\n\n");
    for (const std::string& note : run_notes(report)) page.add(markdown_block(note));
    page.heading("### Regressions\n\n| Verdict | Case | Phase | Detail |\n|---|---|---|---|\n");
    for (const Finding& found : report.regressions())
        page.add(markdown_row({name_of(found.kind), found.id, found.phase, found.detail}));
}

void add_changes(const Comparison& comparison, BoundedText& page) {
    page.heading("\n### Against earlier runs\n\n");
    page.add(comparison_summary(comparison) + "\n\n");
    for (const auto& [kind, id, detail] : comparison.changes) {
        if (kind == ChangeKind::failing_otherwise) page.add(markdown_block(id + ": " + detail));
    }
    if (!comparison.environment.empty())
        page.add("What else differs:\n\n" + markdown_block(joined(comparison.environment, "\n")));
    page.heading(
        "| Verdict | Case | Phase | Old | New | Ratio (95% interval) "
        "|\n|---|---|---|--:|--:|--:|\n");
    for (const PhaseVerdict& phase : comparison.phases) {
        if (phase.verdict != Verdict::faster) continue;
        page.add(markdown_row({"faster", phase.id, phase.phase, time_text(phase.old_ns),
                               time_text(phase.new_ns), ratio_with_interval(phase)}));
    }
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
    BoundedText page{report.most_bytes};
    page.add(fmt::format("## clrunner: {}\n\nRun on {} at {}.\n\n", markdown_text(report.verdict()),
                         markdown_text(run.info.host.name), markdown_text(run.info.started)));
    add_failures(report, page);
    page.heading("\n### Unused expectations\n\n");
    if (const std::string unused = unused_expectations_text(run.info); !unused.empty())
        page.add(markdown_block(unused));
    if (report.comparison) add_changes(*report.comparison, page);
    page.heading(
        "\n### Results\n\n| Case | Status | Kernel | Spread | Throughput | Of peak "
        "|\n|---|---|--:|--:|--:|--:|\n");
    for (const Record& record : run.records) page.add(markdown_result(record));
    for (const std::string& id : run.info.not_run)
        page.add(markdown_row({id, "not run", "", "", "", ""}));
    return page.text();
}

}  // namespace runner
