// Finds a kernel's SPIR-V module and its translations, as `clrunner-spirv` writes them.
#pragma once

#include "model/choices.hpp"
#include "programs/source.hpp"
#include "system/files.hpp"

#include <string>
#include <vector>

namespace runner {

/// Fails the case if the file that the plugin's build copied has been edited since. NAME.origins
/// lists those files; an installed plugin has none.
void refuse_stale_copy(const fs::path& copy, const fs::path& plugin_kernels);

/// The module that the plugin's build made of `file` with these defines. Skips the case if there
/// is none, and fails it if the sources have changed since.
fs::path plugin_module(const fs::path& plugin_kernels, const std::string& file,
                       std::vector<std::string> defines);

/// A module made now. Skips the case if that takes tools which are not installed.
struct CompiledModule {
    std::string bytes;
    std::string log;
};
CompiledModule compile_module(const Source& source, const std::string& file,
                              const std::vector<std::string>& options);

/// The module for the route "spir" or "ptx": the translation that lies beside it under its digest,
/// or else one made now. Skips the case if that takes tools which are not installed.
std::string translated_module(const fs::path& module, const std::string& bytes, Route wanted);

}  // namespace runner
