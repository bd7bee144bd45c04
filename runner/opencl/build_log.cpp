#include "opencl/build_log.hpp"

#include "system/digest.hpp"
#include "system/output.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

namespace runner {
namespace {

bool is_routine(const std::string& line) {
    return line.starts_with("ptxas info") || line.find("bytes stack frame") != std::string::npos ||
           line.find("is a kernel, so overriding noinline") != std::string::npos;
}

std::string binary_of(const cl::Program& program) {
    const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    return {binary.begin(), binary.end()};
}

/// Keeps the text under the key, or for empty text returns what was kept.
std::string remembered(const std::string& text, const std::string& key) {
    const std::string name = "build-logs/" + digest_of(key);
    if (text.empty()) return read_cache(name);
    write_cache(name, text);
    return text;
}

}  // namespace

std::string log_options(const Device& device) {
    return device.is_nvidia() ? " -cl-nv-verbose" : "";
}

std::string lasting_log(const std::string& log, const Device& device, const std::string& build,
                        const cl::Program& program) {
    if (!device.is_nvidia()) return log;
    // The driver has one cache from source to PTX, and another from PTX on.
    std::vector<std::string> of_assembler = split(log, "\n");
    std::erase_if(of_assembler,
                  [](const std::string& line) { return !line.starts_with("ptxas info"); });
    const std::string driver = device.name + device.driver;
    return trimmed(remembered(warnings_in(log), driver + build) + "\n" +
                   remembered(joined(of_assembler, "\n"), driver + binary_of(program)));
}

std::string with_source_names(const std::string& log, const Device& device) {
    return device.is_pocl() ? replaced(log, "'_cl_", "'") : log;
}

std::string warnings_in(const std::string& log) {
    std::vector<std::string> lines = split(log, "\n");
    std::erase_if(lines, is_routine);
    const std::string rest = trimmed(joined(lines, "\n"));
    // Some drivers report each stage's success.
    return lower_case(rest).find("warning") == std::string::npos ? "" : rest;
}

std::uint64_t registers_in(const std::string& log, const std::string& kernel) {
    constexpr std::string_view used = ": Used ";
    const std::size_t figure = log.find(used, log.find("entry function '" + kernel + "'"));
    return figure == std::string::npos ? 0 : std::strtoull(&log[figure + used.size()], nullptr, 10);
}

KeptBuild::KeptBuild(const fs::path& folder, const fs::path& file, const Device& device,
                     const std::string& recipe) {
    if (folder.empty()) return;
    stem_ = folder / fmt::format("{}-{}-{}", file.stem().string(), device.label,
                                 digest_of(recipe).substr(0, 8));
}

void KeptBuild::save(const char* ending, std::string_view bytes) const {
    if (!stem_.empty()) write_file(stem_ + ending, bytes, own_file);
}

void KeptBuild::save_source(const Source& source, const std::string& options) const {
    if (stem_.empty()) return;
    std::string head = "// Options: " + one_line(options) + " \n";
    for (const fs::path& file : source.files) head += "// From: " + one_line(file.string()) + " \n";
    // So that a backslash at the end of a name cannot join two lines.
    save(".cl", replaced(head, "\\ \n", "\\.\n") + source.text);
}

void KeptBuild::save_built(const cl::Program& program, const std::string& log) const {
    if (stem_.empty()) return;
    save(".log", log);
    save(".bin", binary_of(program));
}

}  // namespace runner
