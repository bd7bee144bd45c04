// Holds what a case allocates against what the device and the host have.
#pragma once

#include "model/device.hpp"

#include <cstdint>

namespace runner {

struct MemoryNeed {
    std::uint64_t device_bytes = 0;
    std::uint64_t largest_buffer = 0;
    std::uint64_t host_bytes = 0;

    void add(std::uint64_t buffer, std::uint64_t host);
};

/// Skips the case, with both figures, if it does not fit. Drivers promise more than there is, and
/// the failure would come later, as a killed process.
void skip_unless_it_fits(const MemoryNeed& need, const Device& device,
                         std::uint64_t host_available);

}  // namespace runner
