// A device buffer between two guards: stretches of known bytes that show a stray write.
#pragma once

#include "opencl/device_memory.hpp"
#include "opencl/timeline.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runner {

class GuardedBuffer {
public:
    /// On each side. A multiple of any device's alignment and of the host's pages.
    static constexpr std::uint64_t guard_bytes = 32768;

    /// Buffers of different `number` have different guards, or a copy from one to another would
    /// not show. An image has none. `kind` has no handle yet.
    GuardedBuffer(const cl::Context& context, Timeline& timeline, std::uint64_t bytes,
                  std::size_t number, bool guarded, const DeviceMemory& kind = {});

    [[nodiscard]] const DeviceMemory& handle() const { return inner_; }
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    [[nodiscard]] bool has_guards() const { return pattern_ != nullptr; }

    /// Enqueues reading the guards. Once that has ended, `stray_write` tells what it found.
    void read_guards(Timeline& timeline);
    /// After `read_guards`, so that an exported program checks them too.
    void tell_watcher_of_guards(const std::string& title) const;
    /// The changed byte nearest to the buffer, counted from the buffer's start.
    [[nodiscard]] std::optional<std::int64_t> stray_write() const;

private:
    std::uint64_t bytes_;
    const std::vector<std::byte>* pattern_ = nullptr;
    DeviceMemory whole_;
    DeviceMemory inner_;
    std::shared_ptr<void> svm_;
    std::vector<cl::Memory> objects_;
    std::vector<std::byte> seen_;
};

}  // namespace runner
