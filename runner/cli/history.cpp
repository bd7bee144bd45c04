#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/history_text.hpp"
#include "results/tally.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <unistd.h>

#include <set>

namespace runner {
namespace {

struct HistoryOptions {
    std::string folder;
    double threshold_percent = default_threshold_percent;
    bool json = false;
    std::vector<std::string> filters;
    std::string note;

    void declare(CLI::App& app) {
        app.add_option("DIR", folder, "A folder of results folders")->type_name("")->required();
        add_threshold(app, threshold_percent);
    }

    [[nodiscard]] Standing judged() const {
        if (!is_folder(folder)) throw Refusal{"there is no folder {}", folder};
        if (is_file(fs::path{folder} / run_file))
            throw Refusal{"{} is one run; name the folder that holds the runs", folder};
        Standing standing = read_history(folder, threshold_percent, print_warning);
        if (standing.cases == 0) throw Refusal{"{} holds no results", folder};
        return standing;
    }
};

int list_history(const HistoryOptions& options) {
    const Standing standing = options.judged();
    print_result(options.json ? json_text(history_json(standing), 1) + "\n"
                              : history_text(standing, options.folder,
                                             Style::for_descriptor(STDOUT_FILENO)));
    return standing.troubles.empty() ? exit_ok : exit_failed;
}

int accept_levels(const HistoryOptions& options) {
    const Standing standing = options.judged();
    Acceptance acceptance{utc_now(), standing.nights.back().name, standing.nights.back().started,
                          options.note, standing.latest_ns};
    std::erase_if(acceptance.levels_ns,
                  [&](const auto& entry) { return !passes_filters(entry.first, options.filters); });
    if (acceptance.levels_ns.empty())
        throw Refusal{"no case has '{}' in its id; nothing was accepted",
                      joined(options.filters, "' and '")};
    add_acceptance(options.folder, acceptance);
    std::set<std::string> troubled;
    for (const Trouble& trouble : standing.troubles) {
        if (acceptance.levels_ns.contains(trouble.id)) troubled.insert(trouble.id);
    }
    print_result(fmt::format("Accepted {} as of {}; {} stood worse than before.\n",
                             counted(acceptance.levels_ns.size(), "case"), one_line(acceptance.run),
                             troubled.size()));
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
