// The configs that are installed with the runner, which a bare name finds.
#pragma once

#include "system/files.hpp"

#include <map>

namespace runner {

/// By name, the examples too.
std::map<std::string, fs::path> shipped_configs();

/// Empty unless `written` is the name of one, and `path`, where it leads, is no file.
fs::path shipped_config(const std::string& written, const fs::path& path);

}  // namespace runner
