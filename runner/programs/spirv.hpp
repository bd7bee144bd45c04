// Looks into a SPIR-V module before a driver or translator does, since those crash on bad ones.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/signature.hpp"

namespace runner {

struct SpirvModule {
    std::uint32_t major = 0;
    std::uint32_t minor = 0;
    std::vector<std::string> kernels;
    std::vector<Signature> signatures;
};

/// Refuses, naming `file`, what is not a whole 64-bit OpenCL module.
SpirvModule inspect_spirv(std::string_view bytes, const std::string& file);

/// Whether a device that lists `versions`, as "SPIR-V_1.0 SPIR-V_1.2", takes the module.
bool takes_version(std::string_view versions, const SpirvModule& module);

}  // namespace runner
