// Kernel source as one text.
#pragma once

#include "system/files.hpp"

#include <string>
#include <vector>

namespace runner {

/// The file with its `#include`s written out. Drivers are not given include paths, because they
/// split them at spaces and their caches miss a changed header. An include is looked for beside
/// the file that names it, then in the `-I` folders of `build_options`, then in `plugin_kernels`.
std::string expanded_source(const fs::path& file, const std::string& build_options,
                            const fs::path& plugin_kernels);

/// The words of a build-options string; quotes keep a word together.
std::vector<std::string> option_words(const std::string& build_options);

/// The options without the `-I`s, which `expanded_source` has already honoured.
std::string without_include_options(const std::string& build_options);

}  // namespace runner
