// The BLAKE3 hash of exactly 64 bytes: one compression, of a block that is the whole message.
//
// WORD          uint, or a vector of them to make one hash per lane
// MULTIPLY_ADD  1 writes some additions as `x * one + y`. NVIDIA's GPUs run those on their
//               multiply-add units, which leaves the integer units to the xors and rotations.
//               `one` must be a kernel argument, or the compiler undoes it.
//
// Method: O'Connor, Aumasson, Neves and Wilcox-O'Hearn, "BLAKE3: one function, fast everywhere" (2020).
#pragma once

#ifndef WORD
#define WORD uint
#endif

#if MULTIPLY_ADD
#define ADD3(a, b, m) ((b) * one + ((a) + (m)))
#else
#define ADD3(a, b, m) ((a) + (m) + (b))
#endif

#ifndef SETTLE
#define SETTLE(word)
#endif

#ifndef ROTATE_RIGHT
#define ROTATE_RIGHT(x, bits) rotate(x, (WORD)(32U - (bits)))
#endif

#define HALF_MIX(a, b, c, d, m, first, second) \
    v[a] = ADD3(v[a], v[b], m);                \
    v[d] = ROTATE_RIGHT(v[d] ^ v[a], first);   \
    SETTLE(v[d]);                              \
    v[c] += v[d];                              \
    v[b] = ROTATE_RIGHT(v[b] ^ v[c], second)

#define MIX(a, b, c, d, x, y)                \
    HALF_MIX(a, b, c, d, message[x], 16, 12); \
    HALF_MIX(a, b, c, d, message[y], 8, 7)

// The arguments are this round's order of the message, so no word ever moves.
#define ROUND(m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15) \
    MIX(0, 4, 8, 12, m0, m1);                                                       \
    MIX(1, 5, 9, 13, m2, m3);                                                       \
    MIX(2, 6, 10, 14, m4, m5);                                                      \
    MIX(3, 7, 11, 15, m6, m7);                                                      \
    MIX(0, 5, 10, 15, m8, m9);                                                      \
    MIX(1, 6, 11, 12, m10, m11);                                                    \
    MIX(2, 7, 8, 13, m12, m13);                                                     \
    MIX(3, 4, 9, 14, m14, m15)

#define BLOCK_BYTES 64U
#define CHUNK_START_END_AND_ROOT 11U

__attribute__((always_inline)) void hash_words(const WORD message[16], WORD digest[8], uint one) {
    WORD v[16] = {0x6a09e667U, 0xbb67ae85U, 0x3c6ef372U, 0xa54ff53aU,
                  0x510e527fU, 0x9b05688cU, 0x1f83d9abU, 0x5be0cd19U,
                  0x6a09e667U, 0xbb67ae85U, 0x3c6ef372U, 0xa54ff53aU,
                  0U,          0U,          BLOCK_BYTES, CHUNK_START_END_AND_ROOT};
    ROUND(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    ROUND(2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8);
    ROUND(3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1);
    ROUND(10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6);
    ROUND(12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4);
    ROUND(9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7);
    ROUND(11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13);
#pragma unroll
    for (int i = 0; i < 8; ++i) digest[i] = v[i] ^ v[i + 8];
}
