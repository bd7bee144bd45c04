#include "programs/modules.hpp"

#include "model/error.hpp"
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

std::string translated_module(const fs::path& module, const std::string& digest, Route wanted) {
    const std::string route = name_of(wanted);
    const fs::path ahead = fmt::format("{}.{}.{}", module.string(), digest.substr(0, 12), route);
    if (is_file(ahead)) return read_file(ahead);

    // A file in memory leaves nothing behind if the case is killed.
    const Descriptor result{memfd_create("translation", MFD_CLOEXEC)};
    const std::string tool = install_root() / "bin/clrunner-spirv";
    const Finished translation =
        run_process({.program = tool,
                     .arguments = {tool, "translate", module, route, "/dev/fd/9"},
                     .descriptors = {{9, result.get()}}});
    if (translation.wait_status == 0) return read_file(fmt::format("/dev/fd/{}", result.get()));

    constexpr int tools_missing = 3;
    constexpr int beyond_the_route = 4;
    const int code = WIFEXITED(translation.wait_status) ? WEXITSTATUS(translation.wait_status) : 1;
    if (code == beyond_the_route) {
        throw CaseFailure{Status::skipped, "{} cannot be translated to {}: {}",
                          module.filename().string(), route, trimmed(translation.output)};
    }
    if (code == tools_missing) {
        throw CaseFailure{Status::skipped,
                          "{} has no translation to {} beside it: {}, or run `clrunner-spirv "
                          "translate` on a machine that has them",
                          module.filename().string(), route, trimmed(translation.output)};
    }
    throw CaseFailure{Status::error, "{} could not be translated to {}:\n{}", module.string(),
                      route, trimmed(translation.output)};
}

}  // namespace runner
