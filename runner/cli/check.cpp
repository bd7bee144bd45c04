#include "tools/check.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"
#include "report/columns.hpp"
#include "system/interrupt.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct CheckOptions {
    std::string subject;
    MatrixRequest request;
    CatalogOptions catalog;
};

int check_command(const CheckOptions& options) {
    catch_interruptions();
    WorkerCatalog catalog = options.catalog.open();
    const Style style = Style::for_descriptor(STDOUT_FILENO);
    std::size_t faults = 0;
    const auto print = [&](const CheckResult& finding) {
        const bool fault = finding.grade == Grade::failed;
        faults += fault ? 1 : 0;
        const std::string line = fmt::format("{:<9}{}", name_of(finding.grade), finding.subject);
        print_result((fault ? style.bad(wrapped(line)) : wrapped(line)) +
                     wrapped(finding.detail, 11));
    };
    const std::string ending = lower_case(fs::path{options.subject}.extension().string());
    const bool is_config = ending == ".yaml" || ending == ".yml";
    if (is_config) {
        MatrixRequest request = options.request;
        request.configs = {options.subject};
        check_config(request, catalog, print);
    } else {
        check_plugin(options.subject, options.request, catalog, print);
    }
    print_result(faults == 0 ? fmt::format("\nThe {} passes.\n", is_config ? "config" : "plugin")
                             : "\n" + counted(faults, "check") + " failed.\n");
    return faults == 0 ? exit_ok : exit_failed;
}

}  // namespace

Action declare_check(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    app.add_option("PLUGIN", options->subject, "A plugin's name or path, or a config (.yaml, .yml)")
        ->type_name("")
        ->required();
    add_repeated(app, "--device", "SELECTOR", options->request.overrides.devices,
                 "The device to check on (auto)");
    add_repeated(app, "--set", "KEY=VALUE", options->request.overrides.assignments,
                 "A setting for every case, such as params.input=FILE");
    add_driver_option(app, options->request.overrides.drivers);
    options->catalog.declare(app);
    return [options] { return check_command(*options); };
}

}  // namespace runner
