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
    }
}

}  // namespace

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

std::string translated_module(const fs::path& module, const std::string& digest,
                              const std::string& route) {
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
    if (WIFEXITED(translation.wait_status) &&
        WEXITSTATUS(translation.wait_status) == tools_missing) {
        throw CaseFailure{Status::skipped,
                          "{} has no translation to {} beside it: {}, or run `clrunner-spirv "
                          "translate` on a machine that has them",
                          module.filename().string(), route, trimmed(translation.output)};
    }
    throw CaseFailure{Status::error, "{} could not be translated to {}:\n{}", module.string(),
                      route, trimmed(translation.output)};
}

}  // namespace runner
