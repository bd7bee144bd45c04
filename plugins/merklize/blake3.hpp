// BLAKE3 of 64 bytes on the host. It follows the specification's loops and shares nothing with the
// kernels, so that one mistake cannot hide in both.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace merklize {

/// 32 bytes, as little-endian words.
using Node = std::array<std::uint32_t, 8>;

namespace detail {

using Block = std::array<std::uint32_t, 16>;

[[gnu::always_inline]] inline void quarter_round(Block& state, std::array<std::size_t, 4> at,
                                                 std::uint32_t x, std::uint32_t y) {
    auto& a = state[at[0]];
    auto& b = state[at[1]];
    auto& c = state[at[2]];
    auto& d = state[at[3]];
    a += b + x;
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 12);
    a += b + y;
    d = std::rotr(d ^ a, 8);
    c += d;
    b = std::rotr(b ^ c, 7);
}

}  // namespace detail

inline Node hash_pair(const Node& left, const Node& right) {
    constexpr Node start{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    constexpr detail::Block permutation{2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    constexpr std::uint32_t chunk_start = 1;
    constexpr std::uint32_t chunk_end = 2;
    constexpr std::uint32_t root = 8;

    detail::Block message{};
    detail::Block state{};
    for (std::size_t i = 0; i < 8; ++i) {
        message[i] = left[i];
        message[8 + i] = right[i];
        state[i] = start[i];
        state[8 + i] = i < 4 ? start[i] : 0;
    }
    state[14] = sizeof(message);
    state[15] = chunk_start | chunk_end | root;

#pragma GCC unroll 7
    for (int round = 0; round < 7; ++round) {
#pragma GCC unroll 8
        for (std::size_t step = 0; step < 8; ++step) {
            // The four columns, then the four diagonals.
            const std::size_t slant = step / 4;
            const auto cell = [&](std::size_t row) { return 4 * row + (step + slant * row) % 4; };
            detail::quarter_round(state, {cell(0), cell(1), cell(2), cell(3)}, message[2 * step],
                                  message[2 * step + 1]);
        }
        const detail::Block earlier = message;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < 16; ++i) message[i] = earlier[permutation[i]];
    }
    Node digest{};
    for (std::size_t i = 0; i < 8; ++i) digest[i] = state[i] ^ state[8 + i];
    return digest;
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
