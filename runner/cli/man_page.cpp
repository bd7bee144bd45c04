#include "cli/command_table.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

/// The zero-width start keeps a line from being taken for a request.
std::string roff(const std::string& text) {
    return "\\&" + replaced(replaced(replaced(text, "-", "\\-"), "'", "\\(aq"), "^", "\\(ha") +
           "\n";
}

std::string roff_entry(const std::string& term, const std::string& text) {
    return ".TP\n.B " + roff(term) + roff(text);
}

std::string command_section(const Command& command) {
    const Declared declared{command};
    std::string usage = declared.app.get_name() + " [OPTIONS]";
    std::string entries;
    for (const CLI::Option* option : declared.app.get_options()) {
        if (option->get_name() == "--help") continue;
        if (!option->nonpositional()) usage += " " + option->get_name();
        entries += roff_entry(trimmed(option->get_name() + " " + option->get_type_name()),
                              option->get_description());
    }
    std::string examples;
    for (const std::string& example : split(command.examples, "\n"))
        examples += roff("runner " + example);
    return fmt::format(".SS {}{}{}.PP\n.EX\n{}.EE\n", roff(usage),
                       roff(command.summary + std::string{"."}), entries, examples);
}

}  // namespace

std::string man_page() {
    std::string page = fmt::format(R"(.TH CLRUNNER 1 "" "clrunner {}"
.SH NAME
clrunner, runner \- run, verify and time OpenCL workloads
.SH SYNOPSIS
.B runner
.RI [ COMMAND ]
.RI [ OPTIONS ]
.I ARGUMENT ...
.SH DESCRIPTION
It runs OpenCL kernels as a YAML config describes them, checks their results, and times them by the
device's clock.
The program has both names.
These configs are shipped, and found by name:
{}.SH COMMANDS
)",
                                   runner_version(), roff(joined(shipped_config_names()) + "."));
    for (const Command& command : command_table) page += command_section(command);
    page += ".SH KEYS OF A JOB\n";
    for (const Setting& row : setting_table) page += roff_entry(row.name, key_help(row));
    return page + ".SH EXIT STATUS\n" + roff_entry("0", "All is well.") +
           roff_entry("1", "A failure or a regression.") +
           roff_entry("2", "The job could not be done.") + ".SH SEE ALSO\n" +
           roff(
               "The manual, which begins with share/doc/clrunner/README.md under the "
               "installation's prefix.") +
           roff("Its page spirv.md describes clrunner-spirv, which compiles kernels to SPIR-V.");
}

}  // namespace runner
