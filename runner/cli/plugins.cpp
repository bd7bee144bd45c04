#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"
#include "report/columns.hpp"
#include "system/interrupt.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

std::string allowed_values(const Parameter& parameter) {
    if (parameter.type == ParameterType::choice) return joined(parameter.choices, " | ");
    if (parameter.is_file()) return name_of(parameter.type) + " file";
    if (parameter.type != ParameterType::integer) return name_of(parameter.type);
    return fmt::format("integer from {}{}", parameter.min,
                       parameter.max == INT64_MAX ? "" : fmt::format(" to {}", parameter.max));
}

std::string plugin_text(const Workload& plugin) {
    std::string text = wrapped(plugin.name + ": " + plugin.summary) +
                       wrapped(plugin.plugin_path(), 2) +
                       wrapped(fmt::format("A size counts {}; the default is {}.", plugin.size_unit,
                                           plugin.default_sizes),
                               2);
    for (const Parameter& parameter : plugin.parameters) {
        const std::string fallback = to_text(parameter.fallback);
        text += "\n" + wrapped(fmt::format("{}: {}{}", parameter.name, allowed_values(parameter),
                                           fallback.empty() ? "" : " (default " + fallback + ")"),
                               2, 4);
        text += wrapped(parameter.help, 6);
    }
    return text;
}

int list_plugins(const CatalogOptions& options, const std::string& name, bool json) {
    catch_interruptions();
    WorkerCatalog catalog = options.open();
    if (!name.empty()) {
        const auto plugin = catalog.plugin(name);
        print_result(json ? json_text(*plugin, 2) + "\n" : plugin_text(*plugin));
        return exit_ok;
    }
    Json listed = Json::array();
    Columns table{"lll", {"plugin", "a size counts", "summary"}};
    for (const auto& [key, plugin] : catalog.plugins()) {
        listed.push_back(*plugin);
        table.row({plugin->name, plugin->size_unit, plugin->summary});
    }
    print_result(json ? json_text(listed, 2) + "\n" : table.text());
    return exit_ok;
}

}  // namespace

Action declare_plugins(CLI::App& app) {
    const auto catalog = std::make_shared<CatalogOptions>();
    const auto name = std::make_shared<std::string>();
    app.add_option("NAME", *name, "A plugin's name or path")->type_name("");
    catalog->declare(app);
    const CLI::Option* json = app.add_flag("--json")->description("Print JSON");
    return [=] { return list_plugins(*catalog, *name, json->count() > 0); };
}

}  // namespace runner
