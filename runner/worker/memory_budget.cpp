#include "worker/memory_budget.hpp"

#include "model/failure.hpp"
#include "text/units.hpp"

#include <algorithm>

namespace runner {
namespace {

std::uint64_t saturated_sum(std::uint64_t first, std::uint64_t second) {
    return first + std::min(second, UINT64_MAX - first);
}

void skip_if_above(std::uint64_t needed, std::uint64_t limit, const char* what, const char* whose) {
    if (needed <= limit) return;
    const bool look_alike = bytes_text(needed) == bytes_text(limit);
    const auto text = [&](std::uint64_t bytes) {
        return look_alike ? counted(bytes, "byte") : bytes_text(bytes);
    };
    throw CaseFailure{Status::skipped, "needs {} {}, and {} {}", text(needed), what, whose,
                      text(limit)};
}

}  // namespace

void MemoryNeed::add(std::uint64_t buffer, std::uint64_t host) {
    device_bytes = saturated_sum(device_bytes, buffer);
    largest_buffer = std::max(largest_buffer, buffer);
    host_bytes = saturated_sum(host_bytes, host);
}

void skip_unless_it_fits(const MemoryNeed& need, const Device& device,
                         std::uint64_t host_available) {
    skip_if_above(need.largest_buffer, device.largest_buffer_bytes, "of memory in one buffer",
                  "the device allows");
    skip_if_above(need.device_bytes, device.memory_bytes, "of device memory", "the device has");
    skip_if_above(saturated_sum(need.host_bytes, device.shares_host_memory ? need.device_bytes : 0),
                  host_available, "of host memory", "the host has free");
}

}  // namespace runner
