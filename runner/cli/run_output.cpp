#include "cli/run_output.hpp"

#include "cli/console.hpp"
#include "report/comparison_text.hpp"
#include "report/formats.hpp"
#include "report/history_text.hpp"
#include "report/table.hpp"
#include "results/trials.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace runner {
namespace {

void print_run_as_json(const RunEnding& ending) {
    Json head{{"folder", ending.folder.string()}, {"run", read_run_file(ending.folder)}};
    for (const char* status : names_of(Status{})) head["counts"][status] = 0;
    for (const auto& [status, cases] : ending.tally.by_status)
        head["counts"][name_of(status)] = cases;
    head["not_run"] = ending.not_run;
    if (ending.standing) head["history"] = history_json(*ending.standing);
    if (ending.comparison) head["comparison"] = comparison_json(*ending.comparison);
    // The records are streamed into the document, so that memory does not grow with them.
    std::string opening = json_text(head);
    opening.pop_back();
    print_result(opening + R"(,"results":[)");
    const char* separator = "\n";
    ending.records.for_each([&](const Record& record) {
        print_result(std::exchange(separator, ",\n") + json_text(record));
    });
    print_result("\n]}\n");
}

std::string night_verdict(const RunEnding& ending, const Standing& standing, const Style& style) {
    const std::string text =
        wrapped(verdict_line(ending.judgement, ending.tally, ending.not_run) +
                (standing.nights.size() == 1 ? "; the first run sets the accepted levels" : ""));
    return ending.judgement.exit_code == exit_ok ? style.good(text) : style.bad(text);
}

void print_run_as_text(const RunEnding& ending, bool verbose) {
    const LastAttempts& records = ending.records;
    const Tally& tally = ending.tally;
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    // A night is read as a mail, from the top; a run on a terminal from the end.
    if (ending.standing)
        print_result(night_verdict(ending, *ending.standing, style) + "\n" +
                     troubles_text(*ending.standing, ending.folder.parent_path(), style));
    if (!ending.standing) print_tables(records, style, verbose, print_result);
    print_failures(records, style, print_result);
    if (ending.comparison) print_result(comparison_text(*ending.comparison, style, true) + "\n");
    if (ending.standing) print_tables(records, style, verbose, print_result);
    const RunInfo info = read_run_file(ending.folder);
    print_result(wrapped(unused_expectations_text(info), 0, 2));
    const std::vector<std::string>& failures = info.driver_failures;
    for (const std::string& failure : failures) {
        print_result(style.bad(wrapped(first_line(failure), 0, 2)));
    }
    const bool failed = tally.failing_the_run > 0 || !failures.empty();
    print_result((failed ? style.bad(tally.text()) : style.strong(tally.text())) +
                 "\nresults: " + one_line(ending.folder.string()) + "\n");
    if (const fs::path best = ending.folder / best_file; is_file(best))
        print_result("winners: " + one_line(best.string()) + "\n");
}

}  // namespace

int print_run(const RunEnding& ending, bool json, bool verbose) {
    json ? print_run_as_json(ending) : print_run_as_text(ending, verbose);
    if (ending.not_run > 0) {
        print_diagnostic(fmt::format(
            "stopped with {} not run; to continue, add --resume{}", counted(ending.not_run, "case"),
            ending.in_history ? "" : " --out " + shell_word(ending.folder.string())));
    }
    return ending.judgement.exit_code;
}

void print_case_list(const std::vector<Case>& cases, bool json, bool quiet) {
    std::string text = json ? R"({"cases":[)" : "";
    for (const Case& which : cases) {
        if (json) {
            text += &which == cases.data() ? "\n" : ",\n";
            text += json_text({{"id", which.id},
                               {"plugin", which.job->plugin->name},
                               {"size", which.size},
                               {"build", which.axes.text("build")},
                               {"device", which.device->label},
                               {"params", which.params}});
        } else {
            text.append(one_line(which.id)) += '\n';
        }
        if (text.size() > 65536) print_result(std::exchange(text, ""));
    }
    print_result(json ? text + "\n]}\n" : text);
    if (!quiet) print_diagnostic(counted(cases.size(), "case"));
}

}  // namespace runner
