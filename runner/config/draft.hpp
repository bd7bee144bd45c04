// A first config for someone's kernels, from their signatures alone.
#pragma once

#include "model/signature.hpp"
#include "model/value.hpp"

namespace runner {

struct KernelFile {
    std::vector<Signature> signatures;
    TextMap guessed_defines;  ///< Without which it does not build.
};

/// `source` is the file's path as the config is to have it.
std::string draft_config(const std::string& source, const KernelFile& file);

}  // namespace runner
