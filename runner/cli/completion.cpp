#include "cli/command_table.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

constexpr const char* device_words = "auto all gpu cpu";

std::string key_words() {
    std::string words = "params.";
    for (const Setting& row : setting_table) words += fmt::format(" {}=", row.name);
    return words;
}

/// The branches of a `case` on the command, which bash and zsh share.
std::string option_branches() {
    std::string branches;
    for (const Command& command : command_table) {
        const Declared declared{command};
        std::vector<std::string> names;
        for (const CLI::Option* option : named_options(declared.app))
            names.push_back(option->get_name());
        // A run's pattern matches anything, and so must end up last.
        branches.insert(
            0, fmt::format("        {}) choices='{}' ;;\n", *command.name == 0 ? "*" : command.name,
                           joined(names, " ")));
    }
    return branches;
}

/// Sets `choices` from `command`, `previous`, `current` and `position`.
std::string shell_choices() {
    return fmt::format(R"(    if [[ $current == -* ]]; then
        case $command in
{}        esac
    elif [[ $previous == --set ]]; then choices='{}'
    elif [[ $previous == --device ]]; then choices='{}'
    elif [[ $previous == --format ]]; then choices='{}'
    elif [[ $previous == completion ]]; then choices='bash zsh fish'
    elif [[ $position == 1 ]]; then choices='{} {}' files=1
    else files=1
    fi
)",
                       option_branches(), key_words(), device_words,
                       joined(report_format_names(), " "), joined(command_names(), " "),
                       joined(shipped_config_names(), " "));
}

std::string bash_script() {
    return R"(_clrunner() {
    local command=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local current=${COMP_WORDS[COMP_CWORD]} position=$COMP_CWORD choices='' files=''
)" + shell_choices() +
           R"sh(    mapfile -t COMPREPLY < <(compgen ${files:+-f} -W "$choices" -- "$current")
    [[ -z $files ]] || compopt -o filenames 2>/dev/null
    [[ $previous != --set ]] || compopt -o nospace 2>/dev/null
    return 0
}
complete -o default -F _clrunner runner clrunner
)sh";
}

std::string zsh_script() {
    return R"(#compdef runner clrunner
_clrunner() {
    local command=${words[2]} previous=${words[CURRENT - 1]}
    local current=${words[CURRENT]} position=$((CURRENT - 1)) choices='' files=''
)" + shell_choices() +
           R"sh(    if [[ $previous == --set ]]; then compadd -S '' -- ${=choices}; else compadd -- ${=choices}; fi
    [[ -z $files ]] || _files
}
if [[ $funcstack[1] == _clrunner ]]; then _clrunner "$@"; else compdef _clrunner runner clrunner; fi
)sh";
}

std::string fish_script() {
    const auto quoted = [](const std::string& text) {
        return "'" + replaced(text, "'", "\\'") + "'";
    };
    const TextMap values{{"--set", key_words()},
                         {"--device", device_words},
                         {"--format", joined(report_format_names(), " ")}};
    std::string lines = fmt::format(
        "    complete -c $name -n __fish_is_first_arg -a '{}'\n"
        "    complete -c $name -n '__fish_seen_subcommand_from completion' -f -a 'bash zsh fish'\n",
        joined(shipped_config_names(), " "));
    for (const Command& command : command_table) {
        const bool is_run = *command.name == 0;
        if (!is_run)
            lines += fmt::format("    complete -c $name -n __fish_is_first_arg -a {} -d {}\n",
                                 command.name, quoted(command.summary));
        const std::string condition =
            fmt::format("{}__fish_seen_subcommand_from {}", is_run ? "not " : "",
                        is_run ? joined(command_names(), " ") : command.name);
        const Declared declared{command};
        for (const CLI::Option* option : named_options(declared.app)) {
            const std::string name = option->get_name();
            std::string value = option->get_expected_min() > 0 ? " -r" : "";
            if (values.contains(name)) value = " -x -a " + quoted(values.at(name));
            lines += fmt::format("    complete -c $name -n '{}' -l {}{} -d {}\n", condition,
                                 name.substr(2), value, quoted(option->get_description()));
        }
    }
    return "for name in runner clrunner\n" + lines + "end\n";
}

}  // namespace

Action declare_completion(CLI::App& app) {
    const auto shell = std::make_shared<std::string>();
    app.add_option("SHELL", *shell, "bash, zsh or fish")->type_name("")->required();
    return [shell] {
        const std::map<std::string, std::string (*)()> scripts{
            {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
        if (!scripts.contains(folded(*shell)))
            throw Refusal{"unknown shell '{}'{}", *shell,
                          suggestion(*shell, {"bash", "zsh", "fish"})};
        print_result(scripts.at(folded(*shell))());
        return exit_ok;
    };
}

}  // namespace runner
