// Turns sixteen nodes' words into vectors with a node per lane, and back. For AVX-512, where any
// shuffle of two vectors is one instruction. Each step rotates the bits of a word's index by one.
#define WORD uint16

#define COUNTING (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define IN_TURN (int16)(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)

// shuffle2() by its instruction: LLVM 15 makes five of the same thing written with swizzles.
__attribute__((always_inline)) uint16 pick(uint16 low, uint16 high, int16 places) {
    return as_uint16(__builtin_ia32_vpermi2vard512(as_int16(low), places, as_int16(high)));
}

__attribute__((always_inline)) void unzip(const uint16 from[16], uint16 to[16]) {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        to[i] = pick(from[2 * i], from[2 * i + 1], 2 * COUNTING);
        to[8 + i] = pick(from[2 * i], from[2 * i + 1], 2 * COUNTING + 1);
    }
}

__attribute__((always_inline)) void zip(const uint16 from[8], uint16 to[8]) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        to[2 * i] = pick(from[i], from[4 + i], IN_TURN);
        to[2 * i + 1] = pick(from[i], from[4 + i], IN_TURN + 8);
    }
}

__attribute__((always_inline)) void to_lanes(const uint16 pairs[LANES], WORD message[16]) {
    uint16 between[16];
    unzip(pairs, between);
    unzip(between, message);
    unzip(message, between);
    unzip(between, message);
}

__attribute__((always_inline)) void from_lanes(WORD digest[8], uint8 nodes[LANES]) {
    uint16 pairs[8];
    zip(digest, pairs);
    zip(pairs, digest);
    zip(digest, pairs);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        nodes[2 * i] = pairs[i].lo;
        nodes[2 * i + 1] = pairs[i].hi;
    }
}
