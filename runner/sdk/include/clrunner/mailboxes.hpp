// For kernels whose work-groups pass values to each other within a launch.
#pragma once

#include <clrunner/context.hpp>

#include <cstdint>

namespace clrunner {

/// Room for `count` values. Each 64-bit word holds 32 bits of a value beside a tag made from the
/// launch's number, so nothing needs clearing between launches.
template <class T>
struct Mailboxes {
    Mailboxes() = default;
    Mailboxes(Context& context, std::uint64_t count)
        : words{context.zeroed<std::uint64_t>(count * sizeof(T) / 4)},
          tickets{context.zeroed<std::uint32_t>(1)} {}

    Buffer<std::uint64_t> words;
    Buffer<std::uint32_t> tickets;  ///< One counter, which each launch must leave at 0.
    std::uint32_t launches = 0;
};

}  // namespace clrunner
