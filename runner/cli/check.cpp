#include "experiments/check.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/columns.hpp"
#include "results/tally.hpp"
#include "supervisor/interrupt.hpp"
#include "text/units.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct CheckOptions {
    std::string plugin;
    MatrixRequest request;
    CatalogOptions catalog;
};

int check_plugin_command(const CheckOptions& options) {
    catch_interruptions();
    WorkerCatalog catalog = options.catalog.open();
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    std::size_t faults = 0;
    check_plugin(options.plugin, options.request, catalog, [&](const Finding& finding) {
        const bool fault = finding.grade == Grade::failed;
        faults += fault ? 1 : 0;
        const std::string line = fmt::format("{:<9}{}", name_of(finding.grade), finding.subject);
        print_result((fault ? style.bad(wrapped(line)) : wrapped(line)) +
                     wrapped(finding.detail, 11));
    });
    print_result(faults == 0 ? "\nThe plugin passes.\n"
                             : "\n" + counted(faults, "check") + " failed.\n");
    return faults == 0 ? exit_ok : exit_failed;
}

}  // namespace

Action declare_check(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    app.add_option("PLUGIN", options->plugin, "A plugin's name or path")->type_name("")->required();
    add_repeated(app, "--device", "SELECTOR", options->request.devices,
                 "The device to check on (auto)");
    add_repeated(app, "--set", "KEY=VALUE", options->request.assignments,
                 "A setting for every case, such as params.input=FILE");
    options->catalog.declare(app);
    return [options] { return check_plugin_command(*options); };
}

}  // namespace runner
