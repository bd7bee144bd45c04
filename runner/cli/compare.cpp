#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "judge/across_devices.hpp"
#include "model/judgement.hpp"
#include "report/comparison_text.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct CompareOptions {
    std::vector<std::string> folders;
    double threshold_percent = Criteria{}.threshold_percent;
    std::string across;
    std::string old_device;
    std::string new_device;
    bool json = false;
};

int compare_folders(const CompareOptions& options) {
    std::vector<std::string> earlier = options.folders;
    if (earlier.size() > 1) {
        earlier.pop_back();
    } else if (options.across.empty()) {
        throw Refusal{"compare needs at least one earlier results folder, and then the new one"};
    }
    std::vector<Run> old = read_runs(earlier, print_warning);
    Run now = read_run(options.folders.back(), print_warning);
    if (old.empty()) throw Refusal{"no earlier run is left to compare with"};
    if (!options.across.empty()) {
        pair_devices(old, now, options.old_device, options.new_device);
    } else if (old.size() > 1) {
        // As in `compare results/* results/today`, where it would vouch for itself.
        std::erase_if(old, [&](const Run& run) { return fs::equivalent(run.folder, now.folder); });
    }
    if (old.back().records.empty()) {
        throw Refusal{"{} has no results to compare with", old.back().folder};
    }
    const Comparison comparison = compare_runs(old, now, options.threshold_percent);
    print_result(options.json
                     ? json_text(comparison_with_verdict(comparison), 1) + "\n"
                     : comparison_text(comparison, Style::for_descriptor(STDOUT_FILENO), false));
    return judge(findings_of(comparison)).exit_code;
}

}  // namespace

Action declare_compare(CLI::App& app) {
    const auto options = std::make_shared<CompareOptions>();
    app.add_option("DIR", options->folders, "Earlier results folders, then the new one")
        ->type_name("")
        ->required();
    add_threshold(app, options->threshold_percent);
    CLI::Option* across = app.add_option("--across", options->across, "Compare two devices")
                              ->type_name("")
                              ->transform(CLI::IsMember({"device"}, CLI::ignore_case));
    app.add_option("--old-device", options->old_device, "The device to compare with")
        ->type_name("LABEL")
        ->needs(across);
    app.add_option("--new-device", options->new_device, "The device to judge")
        ->type_name("LABEL")
        ->needs(across);
    app.add_flag("--json", options->json, "Print JSON");
    return [options] { return compare_folders(*options); };
}

}  // namespace runner
