#include "cli/run_output.hpp"

#include "cli/console.hpp"
#include "report/comparison_text.hpp"
#include "report/device_grid.hpp"
#include "report/formats.hpp"
#include "report/history_text.hpp"
#include "report/table.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace runner {
namespace {

void print_run_as_json(const RunEnding& ending, const LastAttempts& records) {
    Json head{{"folder", ending.folder.string()}, {"run", read_run_file(ending.folder)}};
    for (const char* status : names_of(Status{})) head["counts"][status] = 0;
    for (const auto& [status, cases] : ending.tally.by_status)
        head["counts"][name_of(status)] = cases;
    head["not_run"] = ending.tally.not_run;
    if (ending.history) head["history"] = history_json(*ending.history);
    if (ending.comparison) head["comparison"] = comparison_with_verdict(*ending.comparison);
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

void print_run_as_text(const RunEnding& ending, const LastAttempts& records, bool verbose) {
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    // What the user must act on comes first. The last lines give the verdict again.
    if (const auto& history = ending.history) {
        const std::string verdict = wrapped(
            verdict_line(ending.judgement, ending.tally) +
            (history->nights.size() == 1 ? "; the first run sets the accepted levels" : ""));
        print_result(
            (ending.judgement.exit_code == exit_ok ? style.good(verdict) : style.bad(verdict)) +
            "\n" + findings_text(*history, ending.folder.parent_path(), style));
    }

    print_failures(records, style, print_result);
    if (ending.comparison) print_result(comparison_text(*ending.comparison, style, true) + "\n");

    print_tables(records, style, verbose, print_result);
    DeviceGrid grid;
    records.for_each([&](const Record& record) { grid.add(record); });
    print_result(grid.text(style));
    print_result(wrapped(unused_expectations_text(read_run_file(ending.folder)), 0, 2));
    print_summary(ending.folder, ending.judgement, ending.tally);
}

}  // namespace

void print_run(const RunEnding& ending, bool json, bool verbose) {
    const LastAttempts records{ending.folder, ignore_warning};
    json ? print_run_as_json(ending, records) : print_run_as_text(ending, records, verbose);
}

void print_summary(const fs::path& folder, const Judgement& judgement, const Tally& tally) {
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    for (const std::string& failure : run_failures(judgement))
        print_result(style.bad(wrapped(first_line(failure), 0, 2)));
    print_result((judgement.exit_code == exit_ok ? style.strong(tally.text())
                                                 : style.bad(verdict_line(judgement, tally))) +
                 "\nresults: " + one_line(folder.string()) + "\n");
    if (is_file(folder / best_file))
        print_result("winners: " + one_line((folder / best_file).string()) + "\n");
}

void print_case_list(const std::vector<Case>& cases, bool json, bool quiet) {
    std::string text = json ? R"({"cases":[)" : "";
    for (const Case& test_case : cases) {
        if (json) {
            text += &test_case == cases.data() ? "\n" : ",\n";
            text += json_text({{"id", test_case.id},
                               {"plugin", test_case.job->workload->name},
                               {"size", test_case.size},
                               {"build", test_case.axes.text("build")},
                               {"device", test_case.device->label},
                               {"params", test_case.params}});
        } else {
            text.append(one_line(test_case.id)) += '\n';
        }
        if (text.size() > 65536) print_result(std::exchange(text, ""));
    }
    print_result(json ? text + "\n]}\n" : text);
    if (!quiet) print_diagnostic(counted(cases.size(), "case"));
}

}  // namespace runner
