#include "cli/command_table.hpp"

#include "config/shipped_configs.hpp"
#include "report/columns.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

std::string overview() {
    std::string text =
        "\nThe keys of a job, and so of --set; a list in those with a * is an axis:\n";
    for (const Setting& row : setting_table) {
        text +=
            wrapped(fmt::format("{:<16}{}", row.name + std::string{row.has(trait::axis) ? "*" : ""},
                                key_help(row)),
                    2, 16);
    }
    text += "\nOther commands, each with its own --help:\n";
    for (const Command& command : std::span{command_table}.subspan(1))
        text += fmt::format("  runner {:<12}{}\n", command.name, command.summary);
    return text +
           fmt::format(
               "\nShipped configs, in {}:\n{}\nThe manual is in {}.\n"
               "Exit codes: 0 all well, 1 a failure or regression, 2 the job could not be done.",
               (data_folder() / "configs").string(), wrapped(joined(shipped_config_names()), 2),
               (install_root() / "share/doc/clrunner").string());
}

}  // namespace

Declared::Declared(const Command& command)
    : app{command.summary, trimmed(std::string{"runner "} + command.name)} {
    const bool is_run = std::string_view{command.name}.empty();
    app.get_formatter()->column_width(28);
    if (is_run)
        app.set_version_flag("--version", fmt::format("runner (clrunner) {}", runner_version()));
    action = command.declare(app);
    app.footer([&command, is_run] {
        return "Examples:\n  runner " + replaced(command.examples, "\n", "\n  runner ") +
               (is_run ? "\n" + overview() : "");
    });
}

std::vector<const CLI::Option*> named_options(const CLI::App& app) {
    return app.get_options([](const CLI::Option* option) { return option->nonpositional(); });
}

std::vector<std::string> command_names() {
    std::vector<std::string> names;
    std::ranges::transform(std::span{command_table}.subspan(1), std::back_inserter(names),
                           &Command::name);
    return names;
}

std::vector<std::string> shipped_config_names() {
    std::vector<std::string> names;
    std::ranges::transform(shipped_configs(), std::back_inserter(names),
                           [](const auto& entry) { return entry.first; });
    return names;
}

std::string key_help(const Setting& row) {
    const std::string choices = joined({row.choices.begin(), row.choices.end()}, " | ");
    return row.help + (choices.empty() ? "" : ": " + choices);
}

}  // namespace runner
