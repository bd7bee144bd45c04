#include "report/formats.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// The glob that matches only this text.
std::string glob_for(const std::string& text) {
    std::string glob = text;
    for (const std::string special : {"\\", "*", "?", "["})
        glob = replaced(glob, special, "\\" + special);
    return glob;
}

/// What an entry said of the case stays, as long as it holds.
std::optional<Expectation> entry_for(const Record& record) {
    const std::optional<Expectation>& listed = record.expectation;
    if (listed && listed->may_pass) return std::nullopt;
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
    for (const std::string& problem : run_failures(report.judgement))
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
