#include "cli/program.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/setting_table.hpp"
#include "report/columns.hpp"
#include "results/tally.hpp"
#include "supervisor/interrupt.hpp"
#include "text/text.hpp"
#include "worker/serve.hpp"

#include <algorithm>

namespace runner {
namespace {

struct Command {
    const char* name;
    const char* summary;
    Action (*declare)(CLI::App&);
};

constexpr std::array<Command, 11> commands{{
    {"devices", "List the OpenCL devices", declare_devices},
    {"plugins", "List the plugins, or one plugin's parameters", declare_plugins},
    {"compare", "Judge a results folder against earlier ones", declare_compare},
    {"history", "Date each lasting step in a folder of nights", declare_history},
    {"accept", "Take a history's latest levels as the accepted ones", declare_accept},
    {"report", "Render results as HTML, CSV, JUnit, Markdown or Google Benchmark JSON",
     declare_report},
    {"merge", "Join the shards of one run", declare_merge},
    {"new", "Write a workload for a kernel file, or a plugin project", declare_new},
    {"check", "Test that a config or a plugin holds up and can fail", declare_check},
    {"capture", "Write the launches of any OpenCL program as a workload", declare_capture},
    {"export", "Write one case as a C program, for a bug report", declare_export},
}};

std::string key_list() {
    std::string text = "The keys of a job, and so of --set; a list in those with a * is an axis:\n";
    for (const Setting& row : setting_table) {
        const std::string choices = joined({row.choices.begin(), row.choices.end()}, " | ");
        text += wrapped(
            fmt::format("{:<16}{}{}", row.name + std::string{row.has(trait::axis) ? "*" : ""},
                        row.help, choices.empty() ? "" : ": " + choices),
            2, 16);
    }
    return text + "\n";
}

std::string command_list() {
    std::string text = "Other commands, each with its own --help:\n";
    for (const Command& command : commands) {
        text += fmt::format("  runner {:<9}{}\n", command.name, command.summary);
    }
    return text +
           "\nExit codes: 0 all well, 1 a failure or regression, 2 the job could not be done.";
}

void refuse_misspelt_command(const std::string& word) {
    if (word.empty() || word.find_first_of("-./") != std::string::npos || fs::exists(word)) return;
    std::vector<std::string> names;
    std::ranges::transform(commands, std::back_inserter(names), &Command::name);
    throw Refusal{"'{}' is neither a config file nor a command{}", word, suggestion(word, names)};
}

[[noreturn]] void refuse_unknown_argument(const CLI::App& app) {
    const std::string unknown = app.remaining().front();
    if (!unknown.starts_with('-')) throw Refusal{"'{}' is one argument too many", unknown};
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
        if (option->nonpositional()) names.push_back(option->get_name());
    }
    throw Refusal{"unknown option '{}'{}", unknown,
                  suggestion(unknown.substr(0, unknown.find('=')), names)};
}

int dispatch(std::vector<std::string> arguments) {
    const std::string first = arguments.empty() ? "" : arguments.front();
    const auto* command = std::ranges::find(commands, first, &Command::name);
    CLI::App app{"Runs, verifies and times OpenCL workloads as YAML configs describe them.",
                 "runner"};
    app.get_formatter()->column_width(28);
    Action action;
    if (command != commands.end()) {
        app.name("runner " + first)->description(command->summary);
        action = command->declare(app);
        arguments.erase(arguments.begin());
    } else {
        refuse_misspelt_command(first);
        app.set_version_flag("--version", fmt::format("runner (clrunner) {}", runner_version()));
        app.footer(key_list() + command_list());
        action = declare_run(app);
    }
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ExtrasError&) {
        refuse_unknown_argument(app);
    } catch (const CLI::ParseError& error) {
        throw Refusal{"{}; see {} --help", error.what(), app.get_name()};
    }
    return action();
}

}  // namespace

int run_program(std::vector<std::string> arguments) {
    if (arguments.size() == 1 && arguments.front() == worker_argument) return serve();
    occupy_standard_descriptors();
    // Looked for here, since a command line that cannot be parsed says nothing of the commit
    // either.
    const bool bisecting = std::ranges::count(arguments, "--bisect") > 0;
    int code = exit_refused;
    try {
        code = dispatch(std::move(arguments));
    } catch (const Interrupted&) {
        print_diagnostic("runner: interrupted");
    } catch (const std::exception& error) {
        print_diagnostic(fmt::format("runner: {}", error.what()));
    }
    constexpr int cannot_be_tested = 125;
    if (bisecting && code == exit_refused) code = cannot_be_tested;
    constexpr int by_signal = 128;
    return interrupting_signal() != 0 ? by_signal + interrupting_signal() : code;
}

}  // namespace runner
