#include "report/formats.hpp"
#include "text/globs.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// What an entry said of the case stays, as long as it holds.
std::optional<Expectation> entry_for(const Record& record) {
    const std::optional<Expectation>& listed = record.expectation;
    if (listed && !record.fails_the_run() &&
        (listed->skips() || listed->is_flaky() || record.expected))
        return Expectation{glob_for(record.id), listed->status, listed->reason};
    if (record.flaky)
        return Expectation{glob_for(record.id), {"flaky"}, first_line(record.earlier_failure)};
    if (!record.failed_unexpectedly() || record.not_run) return std::nullopt;
    return Expectation{glob_for(record.id), {name_of(record.status)}, first_line(record.reason)};
}

}  // namespace

std::string expectations_report(const Report& report) {
    for (const std::string& problem : run_problems(report))
        report.warn("no entry can allow for this: " + problem);
    std::string text = "# Known failures, flakes and skips. The first entry that matches counts.\n";
    for (const Record& record : report.latest.records) {
        const std::optional<Expectation> entry = entry_for(record);
        if (!entry) continue;
        const std::string status = joined(entry->status);
        text += fmt::format("- {{match: {}, status: {}, reason: {}}}\n", json_text(entry->match),
                            entry->status.size() > 1 ? "[" + status + "]" : status,
                            json_text(printable(entry->reason)));
    }
    return text;
}

}  // namespace runner
