#include "results/merge.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/table.hpp"
#include "results/tally.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct MergeOptions {
    std::vector<std::string> shards;
    std::string out;
    bool partial = false;
};

int merge_folders(const MergeOptions& options) {
    const Merged merged = merge_shards(options.shards, options.out, options.partial, print_warning);
    for (const std::string& gap : merged.gaps) print_warning(gap);
    if (merged.lacks_driver) print_warning("a driver failed to list in a shard; see run.json");
    const LastAttempts records{options.out, print_warning};
    Tally tally;
    records.for_each([&](const Record& record) { tally.add(record); });
    print_failures(records, Style::for_descriptor(STDOUT_FILENO), print_result);
    print_result(fmt::format("{}\nresults: {}\n", tally.text(), options.out));
    return merged.gaps.empty() && !merged.lacks_driver ? tally.exit_code() : exit_failed;
}

}  // namespace

Action declare_merge(CLI::App& app) {
    const auto options = std::make_shared<MergeOptions>();
    app.add_option("DIR", options->shards, "The shards' results folders")
        ->type_name("")
        ->required();
    app.add_option("--out", options->out, "A new results folder")->type_name("DIR")->required();
    app.add_flag("--partial", options->partial, "Join what there is though shards are missing");
    return [options] { return merge_folders(*options); };
}

}  // namespace runner
