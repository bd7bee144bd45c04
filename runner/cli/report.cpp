#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/judgement.hpp"
#include "report/formats.hpp"
#include "system/output.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"

#include <unistd.h>
#include <algorithm>

namespace runner {
namespace {

struct Format {
    const char* name;
    const char* extension;
    std::string (*render)(const Report&);
    Samples samples = Samples::dropped;
};

constexpr auto formats = std::to_array<Format>(
    {{"html", ".html", html_report},
     {"csv", ".csv", csv_report, Samples::kept},
     {"junit", ".xml", junit_report},
     {"markdown", ".md", markdown_report},
     {"expectations", ".yaml", expectations_report},
     {"t4", ".t4.json", t4_report},
     {"gbench-medians", ".medians.json", gbench_medians_report, Samples::kept},
     {"gbench", ".json", gbench_report, Samples::kept}});

struct ReportOptions {
    std::vector<std::string> folders;
    std::string format;
    std::string out;
    std::optional<std::string> max_bytes;
};

const Format& chosen_format(const ReportOptions& options) {
    for (const Format& format : formats) {
        if (options.format.empty() ? lower_case(options.out).ends_with(format.extension)
                                   : folded(options.format) == folded(format.name) ||
                                         "." + lower_case(options.format) == format.extension) {
            return format;
        }
    }
    if (options.format.empty()) return formats.front();
    throw Refusal{"unknown format '{}'{}", options.format,
                  suggestion(options.format, report_format_names())};
}

/// A file of expectations does not count: it is an input of runs, and people add to it.
bool is_a_report(const fs::path& file) {
    constexpr std::array openings{
        "## clrunner: ", "started,id,name,plugin,size,device,",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clrunner\""};
    constexpr std::array marks{
        "<title>clrunner report</title>", "\n  \"executable\": \"runner ",
        "{\n \"schema_version\": \"1.0.0\",\n \"metadata\": {\n  \"timeunit\""};
    const std::string start = read_file_start(file, 512);
    return std::ranges::any_of(openings,
                               [&](const char* opening) { return start.starts_with(opening); }) ||
           std::ranges::any_of(
               marks, [&](const char* mark) { return start.find(mark) != std::string::npos; });
}

int write_report(ReportOptions options) {
    const Format& format = chosen_format(options);

    const std::int64_t most_bytes = parse_integer(options.max_bytes.value_or("1Mi"));
    if (options.max_bytes && (format.render != markdown_report || most_bytes < 1000))
        throw Refusal{"--max-bytes is for the format markdown, and takes at least 1000"};
    Report report = gather_report(options.folders, format.samples, print_warning);
    report.most_bytes = static_cast<std::uint64_t>(most_bytes);
    const std::string text = format.render(report);
    // A page of markup is of no use on a terminal.
    if (options.out.empty() && &format == formats.data() && isatty(STDOUT_FILENO) != 0) {
        options.out = fs::path{report.latest.folder} / "report.html";
        print_diagnostic("writing " + options.out);
    }
    if (options.out.empty() || options.out == "-") {
        print_result(text);
    } else {
        write_file(options.out, text, is_a_report);
    }
    return exit_ok;
}

}  // namespace

std::vector<std::string> report_format_names() {
    std::vector<std::string> names;
    std::ranges::transform(formats, std::back_inserter(names), &Format::name);
    return names;
}

Action declare_report(CLI::App& app) {
    const auto options = std::make_shared<ReportOptions>();
    app.add_option("DIR", options->folders,
                   "Results folders, or a folder of them; several give a history")
        ->type_name("")
        ->required();

    app.add_option("--format", options->format,
                   joined(report_format_names()) + " (by --out's extension, or html)")
        ->type_name("FORMAT");
    app.add_option("--max-bytes", options->max_bytes,
                   "Of Markdown (1Mi); a GitHub comment takes 65536")
        ->type_name("N");
    app.add_option("--out", options->out, "Where to write (standard output)")->type_name("FILE");
    return [options] { return write_report(*options); };
}

}  // namespace runner
