#include "cli/run_output.hpp"

#include "cli/console.hpp"
#include "report/comparison_text.hpp"
#include "report/table.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace runner {
namespace {

void print_run_as_json(const RunEnding& ending, const LastAttempts& records, const Tally& tally) {
    Json head{{"folder", ending.folder.string()}, {"run", read_run_file(ending.folder)}};
    for (const char* status : names_of(Status{})) head["counts"][status] = 0;
    for (const auto& [status, cases] : tally.by_status) head["counts"][name_of(status)] = cases;
    head["not_run"] = ending.not_run;
    if (ending.comparison) head["comparison"] = comparison_json(*ending.comparison);
    // The records are streamed into the document, so that memory does not grow with them.
    std::string opening = json_text(head);
    opening.pop_back();
    print_result(opening + R"(,"results":[)");
    const char* separator = "\n";
    records.for_each([&](const Record& record) {
        print_result(std::exchange(separator, ",\n") + json_text(record));
    });
    print_result("\n]}\n");
}

void print_run_as_text(const RunEnding& ending, const LastAttempts& records, const Tally& tally,
                       bool verbose) {
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    print_tables(records, style, verbose, print_result);
    print_failures(records, style, print_result);
    if (ending.comparison) print_result(comparison_text(*ending.comparison, style, true) + "\n");
    const std::vector<std::string> failures = read_run_file(ending.folder).driver_failures;
    for (const std::string& failure : failures) {
        print_result(style.bad(wrapped(first_line(failure), 0, 2)));
    }
    const bool failed = tally.unexpected_failures > 0 || !failures.empty();
    print_result((failed ? style.bad(tally.text()) : style.strong(tally.text())) +
                 "\nresults: " + one_line(ending.folder.string()) + "\n");
}

}  // namespace

Tally print_run(const RunEnding& ending, bool json, bool verbose) {
    const LastAttempts records{ending.folder, print_warning};
    Tally tally;
    records.for_each([&](const Record& record) { tally.add(record); });
    if (json) {
        print_run_as_json(ending, records, tally);
    } else {
        print_run_as_text(ending, records, tally, verbose);
    }
    if (ending.not_run > 0) {
        print_diagnostic(fmt::format("stopped with {} not run; to continue, add --resume --out {}",
                                     counted(ending.not_run, "case"),
                                     shell_word(ending.folder.string())));
    }
    return tally;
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
