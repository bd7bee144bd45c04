// A first config for someone's kernels, from their signatures and a rough reading of their source.
#pragma once

#include "model/signature.hpp"
#include "model/value.hpp"

namespace runner {

struct KernelFile {
    std::vector<Signature> signatures;
    TextMap guessed_defines;  ///< Without which it does not build.
    std::string text;         ///< With its includes, and all defines first. Empty for a module.
};

/// `source` and `build_options` are as the config is to have them.
std::string draft_config(const std::string& source, const std::string& build_options,
                         const KernelFile& file);

}  // namespace runner
