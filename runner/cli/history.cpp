#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"
#include "report/history_text.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <unistd.h>

#include <set>

namespace runner {
namespace {

struct HistoryOptions {
    std::string folder;
    double threshold_percent = NAN;  ///< Then the latest night's.
    bool json = false;
    std::vector<std::string> filters;
    std::string note;

    void declare(CLI::App& app) {
        app.add_option("DIR", folder, "A folder of results folders")->type_name("")->required();
        add_threshold(app, threshold_percent);
    }

    [[nodiscard]] HistoryVerdict judged() const {
        if (!is_folder(folder)) throw Refusal{"there is no folder {}", folder};
        if (is_file(fs::path{folder} / run_file))
            throw Refusal{"{} is one run; name the folder that holds the runs", folder};
        NightTable table{nights_in(folder, print_warning), folder, print_warning};
        if (table.cases.empty()) throw Refusal{"{} holds no results", folder};
        if (std::isnan(threshold_percent))
            return judge_history(table, read_run_file(table.nights.back().folder)
                                            .criteria.value_or(Criteria{})
                                            .threshold_percent);
        std::erase_if(table.latest_findings,
                      [](const Finding& one) { return one.kind == FindingKind::slower; });
        return judge_history(table, threshold_percent);
    }
};

int list_history(const HistoryOptions& options) {
    const HistoryVerdict history = options.judged();
    print_result(options.json
                     ? json_text(history_json(history), 1) + "\n"
                     : history_text(history, options.folder, Style::for_descriptor(STDOUT_FILENO)));
    return judge(history.findings).exit_code;
}

int accept_levels(const HistoryOptions& options) {
    const HistoryVerdict history = options.judged();
    Acceptance acceptance{utc_now(), history.nights.back().name, history.nights.back().started,
                          options.note, history.latest_ns};
    std::erase_if(acceptance.levels_ns,
                  [&](const auto& entry) { return !passes_filters(entry.first, options.filters); });
    if (acceptance.levels_ns.empty())
        throw Refusal{"no case has '{}' in its id; nothing was accepted",
                      joined(options.filters, "' and '")};
    add_acceptance(options.folder, acceptance);
    std::set<std::string> worse;
    for (const Finding& finding : history.findings) {
        if (acceptance.levels_ns.contains(finding.id)) worse.insert(finding.id);
    }
    print_result(fmt::format("Accepted {} as of {}; {} had been worse than accepted.\n",
                             counted(acceptance.levels_ns.size(), "case"), one_line(acceptance.run),
                             worse.size()));
    return exit_ok;
}

}  // namespace

Action declare_history(CLI::App& app) {
    const auto options = std::make_shared<HistoryOptions>();
    options->declare(app);
    app.add_flag("--json", options->json, "Print JSON");
    return [options] { return list_history(*options); };
}

Action declare_accept(CLI::App& app) {
    const auto options = std::make_shared<HistoryOptions>();
    options->declare(app);
    add_repeated(app, "--filter", "TEXT", options->filters, "Only cases whose id contains this");
    app.add_option("--note", options->note, "Why, for `runner history` to show")->type_name("TEXT");
    return [options] { return accept_levels(*options); };
}

}  // namespace runner
