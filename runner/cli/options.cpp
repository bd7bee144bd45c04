#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "text/numbers.hpp"

namespace runner {

CLI::Option* add_repeated(CLI::App& app, const std::string& name, const std::string& value_name,
                          std::vector<std::string>& values, const std::string& help) {
    return app.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_driver_option(CLI::App& app, std::vector<std::string>& drivers) {
    add_repeated(app, "--driver", "NAME=ICD", drivers,
                 "Use this library or .icd file; NAME alone picks one of a config's");
}

void add_threshold(CLI::App& app, double& percent, const std::string& name) {
    const auto read = [&percent, name](const std::string& text) {
        percent = parse_real(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
        if (percent < 0) throw Refusal{"{} {} is negative", name, text};
    };
    app.add_option_function<std::string>(name, read,
                                         fmt::format("Least change that counts ({})", percent))
        ->type_name("PERCENT");
}

void CatalogOptions::declare(CLI::App& app) {
    add_repeated(app, "--plugin-path", "DIR", plugin_folders,
                 "Also look for plugins here (and in CLRUNNER_PLUGIN_PATH)");
    app.add_option("--list-timeout", timeout, "Time for a driver to list or a plugin to load (30s)")
        ->type_name("TIME");
}

WorkerCatalog CatalogOptions::open(const std::string& wrap) const {
    return {plugin_folders, parse_seconds(timeout), print_warning, wrap};
}

}  // namespace runner
