// BLAKE3 of 64 bytes on the host. It follows the specification's loops and shares nothing with the
// kernels, so that one mistake cannot hide in both.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>

namespace merklize {

/// 32 bytes, as little-endian words.
using Node = std::array<std::uint32_t, 8>;

namespace detail {

inline constexpr std::size_t lanes = 16;

/// A word of each of sixteen hashes. The compiler makes it of whatever vectors the target has.
using Words = std::uint32_t __attribute__((vector_size(4 * lanes)));
using Block = std::array<Words, 16>;

[[gnu::always_inline]] inline void mix(Words& sum, const Words& term, Words& turned, int bits) {
    sum += term;
    turned ^= sum;
    turned = (turned >> bits) | (turned << (32 - bits));
}

[[gnu::always_inline]] inline void quarter_round(Block& state, std::array<std::size_t, 4> at,
                                                 const Words& x, const Words& y) {
    Words& a = state[at[0]];
    Words& b = state[at[1]];
    Words& c = state[at[2]];
    Words& d = state[at[3]];
    a += x;
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    a += y;
    mix(a, b, d, 8);
    mix(c, d, b, 7);
}

[[gnu::always_inline]] inline void compress(Block& message, Block& state) {
    constexpr Node start{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    constexpr std::array<std::size_t, 16> permutation{2, 6,  3,  10, 7, 0,  4,  13,
                                                      1, 11, 12, 5,  9, 14, 15, 8};
    constexpr std::uint32_t chunk_start = 1;
    constexpr std::uint32_t chunk_end = 2;
    constexpr std::uint32_t root = 8;
    constexpr Node end{0, 0, 2 * sizeof(Node), chunk_start | chunk_end | root};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < 16; ++i) state[i] = Words{} + (i < 12 ? start[i % 8] : end[i - 12]);
#pragma GCC unroll 7
    for (int round = 0; round < 7; ++round) {
#pragma GCC unroll 8
        for (std::size_t step = 0; step < 8; ++step) {
            // The four columns, then the four diagonals.
            const std::size_t slant = step / 4;
            const auto cell = [&](std::size_t row) { return 4 * row + (step + slant * row) % 4; };
            quarter_round(state, {cell(0), cell(1), cell(2), cell(3)}, message[2 * step],
                          message[2 * step + 1]);
        }
        const Block earlier = message;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < 16; ++i) message[i] = earlier[permutation[i]];
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) state[i] ^= state[8 + i];
}

[[gnu::always_inline]] inline void hash_in_lanes(std::span<const Node> children,
                                                 std::span<Node> parents) {
    for (std::size_t first = 0; first < parents.size(); first += lanes) {
        const std::size_t count = std::min(lanes, parents.size() - first);
        Block message{};
        Block state;  // NOLINT(*-member-init): compress() sets it.
        for (std::size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 16
            for (std::size_t i = 0; i < 16; ++i)
                message[i][lane] = children[2 * (first + lane) + i / 8][i % 8];
        }
        compress(message, state);
        for (std::size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < 8; ++i) parents[first + lane][i] = state[i][lane];
        }
    }
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] inline void hash_with_avx512(std::span<const Node> children,
                                                        std::span<Node> parents) {
    hash_in_lanes(children, parents);
}

[[gnu::target("avx2")]] inline void hash_with_avx2(std::span<const Node> children,
                                                   std::span<Node> parents) {
    hash_in_lanes(children, parents);
}
#endif

}  // namespace detail

/// Each parent becomes the hash of its two children. The parents may lie over the first children.
inline void hash_pairs(std::span<const Node> children, std::span<Node> parents) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return detail::hash_with_avx512(children, parents);
    if (__builtin_cpu_supports("avx2")) return detail::hash_with_avx2(children, parents);
#endif
    detail::hash_in_lanes(children, parents);
}

inline std::string hex(const Node& node) {
    std::string text;
    for (const unsigned byte : std::bit_cast<std::array<std::uint8_t, sizeof(Node)>>(node)) {
        text += "0123456789abcdef"[byte / 16];
        text += "0123456789abcdef"[byte % 16];
    }
    return text;
}

}  // namespace merklize
