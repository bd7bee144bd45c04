// The kernels' parameters, from the module itself: drivers do not know them for SPIR-V.
#pragma once

#include "model/signature.hpp"

#include <map>
#include <span>

namespace runner {

class SpirvSignatures {
public:
    /// Each instruction of the module, in order.
    void read(std::uint32_t opcode, std::span<const std::uint32_t> operands);
    [[nodiscard]] std::vector<Signature> all() const;

private:
    void read_type(std::uint32_t opcode, std::span<const std::uint32_t> operands);

    /// All are by their ids.
    std::map<std::uint32_t, std::string> names_;
    std::map<std::uint32_t, KernelParameter> types_;
    std::map<std::uint32_t, std::vector<KernelParameter>> functions_;
    std::vector<std::pair<std::uint32_t, std::string>> kernels_;
    std::map<std::uint32_t, std::vector<std::uint64_t>> required_groups_;
    std::uint32_t function_ = 0;
};

}  // namespace runner
