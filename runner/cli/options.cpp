#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/named_drivers.hpp"
#include "config/shipped_configs.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

CLI::Option* add_repeated(CLI::App& app, const std::string& name, const std::string& value_name,
                          std::vector<std::string>& values, const std::string& help) {
    return app.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_driver_option(CLI::App& app, std::vector<std::string>& drivers) {
    add_repeated(app, "--driver", "NAME=ICD", drivers,
                 "Use this library or .icd file; NAME alone picks one from --drivers");
    const auto name_file = [](const std::string& file) {
        if (!is_file(file)) throw Refusal{"--drivers: there is no file '{}'", file};
        setenv(drivers_variable, fs::absolute(file).c_str(),
               1);  // NOLINT(*-mt-unsafe): no other thread runs yet.
    };
    app.add_option_function<std::string>("--drivers", name_file,
                                         "A file that defines 'drivers' (or CLRUNNER_DRIVERS)")
        ->type_name("FILE");
}

Driver only_driver(const std::vector<std::string>& drivers) {
    if (drivers.size() > 1) throw Refusal{"the program runs once, so it takes one --driver"};
    return read_drivers(read_overrides({.drivers = drivers})).front();
}

void declare_case_options(CLI::App& app, MatrixRequest& request) {
    app.add_option("CONFIG", request.configs,
                   "YAML files, or names of shipped ones; all their cases run")
        ->type_name("");
    add_repeated(app, "--device", "SELECTOR", request.overrides.devices,
                 "auto, all, gpu, cpu, part of a name, a label, or indices as 1:0");
    add_driver_option(app, request.overrides.drivers);
    app.get_option("--driver")
        ->description(
            "Use this library or .icd file; NAME alone picks one from the config or --drivers");
    app.add_option_function<std::string>(
           "--expect-from",
           [&request](const std::string& text) {
               if (text.empty()) throw Refusal{"--expect-from is empty"};
               request.overrides.expect_from = text;
           },
           "Expect the results of this trusted driver or device")
        ->type_name("NAME");
    add_repeated(app, "--set", "KEY=VALUE", request.overrides.assignments,
                 "Override a config key: sizes=2^10, params.type=u32");
    add_repeated(app, "--filter", "TEXT", request.filters,
                 "Only cases whose id contains this; if repeated, all of these");
    add_repeated(app, "--exclude", "TEXT", request.excludes, "No case whose id contains this");
    app.add_option_function<std::string>(
           "--job",
           [&request](const std::string& text) {
               const std::int64_t number = parse_integer(text);
               if (number < 1) throw Refusal{"--job counts from 1"};
               request.job = static_cast<std::size_t>(number);
           },
           "Only job N, from 1, without its include, exclude and min_devices")
        ->type_name("N");
}

void check_case_options(const MatrixRequest& request) {
    if (request.configs.empty() && request.overrides.assignments.empty())
        throw Refusal{"name a config, as in `runner merklize`; see runner --help"};
    for (const fs::path config : request.configs) {
        if (config.extension() == ".cl" || config.extension() == ".spv") {
            throw Refusal{
                "{} is a kernel, not a config. To write a config for it, type\n  runner new {} "
                "--from {}",
                config.string(), shell_word(config.stem().string()), shell_word(config.string())};
        }
        const fs::path shipped = shipped_config(config, config);
        if (!shipped.empty() && is_file(config.string() + ".yaml"))
            print_warning(fmt::format("{0} is {1}; for the file here, type {0}.yaml",
                                      config.string(), shipped.string()));
    }
    if (std::ranges::count(request.excludes, "") > 0) throw Refusal{"--exclude is empty"};
}

void add_threshold(CLI::App& app, double& percent, const std::string& name) {
    const auto read = [&percent, name](const std::string& text) {
        percent = parse_real(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
        if (percent < 0) throw Refusal{"{} {} is negative", name, text};
    };
    app.add_option_function<std::string>(
           name, read,
           fmt::format("Smallest change that counts ({})",
                       std::isnan(percent) ? "the latest run's" : fmt::format("{}", percent)))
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
