#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/formats.hpp"
#include "results/tally.hpp"
#include "text/text.hpp"

#include <unistd.h>

namespace runner {
namespace {

struct Format {
    const char* name;
    const char* extension;
    std::string (*render)(const Report&);
};

constexpr std::array<Format, 7> formats{{{"html", ".html", html_report},
                                         {"csv", ".csv", csv_report},
                                         {"junit", ".xml", junit_report},
                                         {"markdown", ".md", markdown_report},
                                         {"expectations", ".yaml", expectations_report},
                                         {"t4", ".t4.json", t4_report},
                                         {"gbench", ".json", gbench_report}}};

struct ReportOptions {
    std::vector<std::string> folders;
    std::string format;
    std::string out;
};

const Format& chosen_format(const ReportOptions& options) {
    std::vector<std::string> names;
    for (const Format& format : formats) {
        if (options.format.empty() ? lower_case(options.out).ends_with(format.extension)
                                   : folded(options.format) == format.name) {
            return format;
        }
        names.emplace_back(format.name);
    }
    if (options.format.empty()) return formats.front();
    throw Refusal{"unknown format '{}'{}", options.format, suggestion(options.format, names)};
}

void refuse_to_replace_results(const fs::path& out) {
    const fs::path target = resolved_path(out);
    const bool stored_name = target.filename() == run_file || target.filename() == records_file;
    if (stored_name && is_file(target.parent_path() / records_file)) {
        throw Refusal{"--out {} would replace stored results", out.string()};
    }
}

int write_report(ReportOptions options) {
    const Format& format = chosen_format(options);
    if (!options.out.empty()) refuse_to_replace_results(options.out);
    const Report report = gather_report(options.folders, print_warning);
    const std::string text = format.render(report);
    // A page of markup is of no use on a terminal.
    if (options.out.empty() && &format == formats.data() && isatty(STDOUT_FILENO) != 0) {
        options.out = fs::path{report.latest.folder} / "report.html";
        print_diagnostic("writing " + options.out);
    }
    if (options.out.empty() || options.out == "-") {
        print_result(text);
    } else {
        replace_file(options.out, text);
    }
    return exit_ok;
}

}  // namespace

Action declare_report(CLI::App& app) {
    const auto options = std::make_shared<ReportOptions>();
    app.add_option("DIR", options->folders, "Results folders; several give a history")
        ->type_name("")
        ->required();
    app.add_option(
           "--format", options->format,
           "html, csv, junit, markdown, gbench, t4 or expectations (by --out's extension, or html)")
        ->type_name("FORMAT");
    app.add_option("--out", options->out, "Where to write (standard output)")->type_name("FILE");
    return [options] { return write_report(*options); };
}

}  // namespace runner
