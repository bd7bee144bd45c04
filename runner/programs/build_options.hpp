// A `build_options` text, taken apart.
#pragma once

#include "system/files.hpp"

#include <string>
#include <vector>

namespace runner {

struct BuildOptions {
    std::vector<fs::path> include_folders;  ///< As written after each -I.
    std::vector<std::string> others;
};

/// The words of the text; quotes keep a word together.
std::vector<std::string> option_words(const std::string& text);

BuildOptions parse_build_options(const std::string& text);

/// An -I folder under `root`, or else in the working directory. Refuses one that is in neither.
fs::path find_include_folder(const fs::path& written, const fs::path& root);

}  // namespace runner
