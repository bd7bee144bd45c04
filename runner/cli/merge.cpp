#include "run/merge.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_output.hpp"
#include "model/judgement.hpp"
#include "report/table.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct MergeOptions {
    std::vector<std::string> shards;
    std::string out;
    bool partial = false;
};

int merge_folders(const MergeOptions& options) {
    merge_shards(options.shards, options.out, options.partial, print_warning);
    const RunInfo info = read_run_file(options.out);
    const LastAttempts records{options.out, print_warning};
    Tally tally;
    records.for_each([&](const Record& record) { tally.add(record); });
    tally.not_run = info.cases - std::min(info.cases, tally.total);
    print_failures(records, Style::for_descriptor(STDOUT_FILENO), print_result);
    const Judgement& judgement = info.judgement.value();
    for (const auto& [kind, id, phase, detail, ratio, since] : judgement.findings) {
        if (!id.empty())
            print_result(
                wrapped(fmt::format("{}: {}  {} {}", name_of(kind), id, phase, detail), 0, 2));
    }
    print_summary(options.out, judgement, tally);
    return judgement.exit_code;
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
