// The parameters that both ways of building a tree read, and where the leaves come from.
#pragma once

#include "blake3.hpp"

#include <clrunner/plugin.hpp>

namespace merklize {

namespace clr = clrunner;

inline constexpr clr::InputFile input{"input", "File of 32-byte leaves; random if not given"};
inline constexpr clr::OutputFile output{
    "output", "File for the tree's slots, of which slot 1 is the root, or for the root alone"};
inline constexpr clr::Choice keep{"keep", "What is downloaded", "tree|root"};

/// The file's leaves from number `first` on, with zeros past its end.
inline void read_leaves(const clr::Context& context, std::span<Node> leaves, std::uint64_t first) {
    const std::span bytes = std::as_writable_bytes(leaves);
    const std::uint64_t in_file = context.file_bytes(input);
    const std::uint64_t offset = std::min(first * sizeof(Node), in_file);
    const std::uint64_t there = std::min<std::uint64_t>(bytes.size(), in_file - offset);
    context.read(input, bytes.first(there), offset);
    std::ranges::fill(bytes.subspan(there), std::byte{0});
}

inline clr::HostArray<Node> all_leaves(clr::Context& context) {
    const auto leaves = context.host_array<Node>(
        context.size(), context.host_memory(context.size() * sizeof(Node)));
    if (context.has(input)) {
        read_leaves(context, leaves, 0);
    } else {
        context.random_stream().fill(std::span{leaves.front().data(), 8 * leaves.size()});
    }
    return leaves;
}

}  // namespace merklize
