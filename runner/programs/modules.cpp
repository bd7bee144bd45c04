#include "programs/modules.hpp"

#include "model/failure.hpp"
#include "programs/include_path.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"
#include "system/process.hpp"
#include "text/text.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>

namespace runner {
namespace {

/// MODULE.sources is the output of `sha1sum` for the kernel and all that it includes.
void refuse_if_stale(const fs::path& module, const fs::path& plugin_kernels) {
    for (const std::string& line : split(read_file(module.string() + ".sources"), "\n")) {
        const std::size_t gap = std::min(line.find("  "), line.size());
        const fs::path source = plugin_kernels / trimmed(line.substr(gap));
        if (!is_file(source) || digest_of(read_file(source)) != line.substr(0, gap)) {
            throw CaseFailure{Status::error,
                              "{} is stale: {} has changed since it was compiled; build the "
                              "plugin again",
                              module.string(), source.filename().string()};
        }
        refuse_stale_copy(source, plugin_kernels);
    }
}

constexpr int tools_missing = 3;
constexpr int beyond_the_route = 4;

struct ToolResult {
    int code;
    std::string said;
    std::string made;
};

/// The arguments name its input /dev/fd/8 and its output /dev/fd/9. Files in memory leave nothing
/// behind if the case is killed.
ToolResult run_tool(std::vector<std::string> arguments, const std::string& input) {
    const Descriptor given{memfd_create("input", MFD_CLOEXEC)};
    const Descriptor result{memfd_create("output", MFD_CLOEXEC)};
    if (!write_all(given.get(), input))
        throw Refusal{"cannot make a file in memory: {}", system_error_text()};
    const std::string tool = install_root() / "bin/clrunner-spirv";
    arguments.insert(arguments.begin(), tool);
    const Finished finished = run_process({.program = tool,
                                           .arguments = std::move(arguments),
                                           .descriptors = {{8, given.get()}, {9, result.get()}}});
    return {WIFEXITED(finished.wait_status) ? WEXITSTATUS(finished.wait_status) : 1,
            trimmed(finished.output), read_file(fmt::format("/dev/fd/{}", result.get()))};
}

}  // namespace

void refuse_stale_copy(const fs::path& copy, const fs::path& plugin_kernels) {
    const fs::path list = fs::path{plugin_kernels}.replace_extension(".origins");
    if (!is_file(list)) return;
    const std::string start = copy.lexically_relative(plugin_kernels).string() + '\t';
    for (const std::string& line : split(read_file(list), "\n")) {
        if (!line.starts_with(start)) continue;
        const fs::path origin = line.substr(start.size());
        if (is_file(origin) && fs::last_write_time(origin) > fs::last_write_time(copy) &&
            read_file(origin) != read_file(copy)) {
            throw CaseFailure{Status::error,
                              "{} is a stale copy: {} has changed since; build the plugin again",
                              copy.string(), origin.string()};
        }
    }
}

fs::path plugin_module(const fs::path& plugin_kernels, const std::string& file,
                       std::vector<std::string> defines) {
    const fs::path missing_tools = plugin_kernels / "spirv-missing.txt";
    if (is_file(missing_tools)) {
        throw CaseFailure{Status::skipped, "the plugin was built without SPIR-V modules: {}",
                          trimmed(read_file(missing_tools))};
    }
    std::ranges::sort(defines);
    std::string name = fs::path{file}.replace_extension();
    for (const std::string& define : defines) name += "-" + replaced(define, "=", "_");
    fs::path module = plugin_kernels / "spirv" / (name + ".spv");
    if (!is_file(module)) {
        throw CaseFailure{Status::skipped,
                          "the plugin has no SPIR-V module of {}{}{} among its KERNELS and DEFINES",
                          file, defines.empty() ? "" : " with ", joined(defines, " ")};
    }
    refuse_if_stale(module, plugin_kernels);
    return module;
}

CompiledModule compile_module(const Source& source, const std::string& file,
                              const std::vector<std::string>& options) {
    std::vector<std::string> arguments{"module", "/dev/fd/8", "/dev/fd/9"};
    const HeaderFolders headers{source};
    for (const fs::path& folder : headers.all()) arguments.push_back("-I" + folder.string());
    arguments.insert(arguments.end(), options.begin(), options.end());
    const auto [code, said, made] = run_tool(arguments, source.text);
    if (code == 0) return {made, said};
    if (code == tools_missing)
        throw CaseFailure{Status::skipped, "{} cannot be compiled to SPIR-V here: {}", file, said};
    CaseFailure failure{FailureKind::build, file, "it does not compile to SPIR-V:\n" + said};
    failure.harmless = true;
    throw CaseFailure{failure};
}

std::string translated_module(const fs::path& module, const std::string& bytes, Route wanted) {
    const std::string route = name_of(wanted);
    const fs::path ahead =
        fmt::format("{}.{}.{}", module.string(), digest_of(bytes).substr(0, 12), route);
    if (is_file(ahead)) return read_file(ahead);
    const auto [code, said, made] = run_tool({"translate", "/dev/fd/8", route, "/dev/fd/9"}, bytes);
    if (code == 0) return made;
    if (code == beyond_the_route) {
        throw CaseFailure{Status::skipped, "{} cannot be translated to {}: {}",
                          module.filename().string(), route, said};
    }
    if (code == tools_missing) {
        throw CaseFailure{Status::skipped,
                          "{} has no translation to {} beside it: {}, or run `clrunner-spirv "
                          "translate` on a machine that has them",
                          module.filename().string(), route, said};
    }
    throw CaseFailure{Status::error, "{} could not be translated to {}:\n{}", module.string(),
                      route, said};
}

}  // namespace runner
