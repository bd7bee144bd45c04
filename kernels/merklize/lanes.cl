// Turns nodes' words into vectors with a node per lane, and back. LANES is 8 or 16.
#if LANES == 16
#define WORD uint16
#define WORD_OF(rows, i) (uint16)(rows[i], rows[8 + i])
#else
#define WORD uint8
#define WORD_OF(rows, i) rows[i]
#endif

#ifdef CLRUNNER_SPIRV
// From a module, rotate() on vectors makes the hash three times as slow on PoCL 5.
#define ROTATE_RIGHT(x, bits) (((x) >> (bits)) | ((x) << (32 - (bits))))
#endif

#if defined(__AVX2__) && LANES == 8
// Hides where a value came from. LLVM 15 otherwise moves each byte shuffle through the next xor,
// and so makes two of it.
#define SETTLE(word) __asm__("" : "+x"(word))
#endif

// The three steps are x86's unpack and lane-permute instructions.
__attribute__((always_inline)) void transpose(uint8 rows[8]) {
    uint8 pairs[8], quads[8];
#pragma unroll
    for (int i = 0; i < 8; i += 2) {
        const uint16 both = (uint16)(rows[i], rows[i + 1]);
        pairs[i] = both.s08194c5d;
        pairs[i + 1] = both.s2a3b6e7f;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int from = i / 2 * 4 + i % 2;
        const uint16 both = (uint16)(pairs[from], pairs[from + 2]);
        quads[2 * i] = both.s018945cd;
        quads[2 * i + 1] = both.s23ab67ef;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        rows[i] = (uint8)(quads[i].lo, quads[i + 4].lo);
        rows[i + 4] = (uint8)(quads[i].hi, quads[i + 4].hi);
    }
}

// Eight nodes at a time, since LLVM lowers wider shuffles poorly.
__attribute__((always_inline)) void transpose_each_eight(uint8 rows[LANES]) {
    transpose(rows);
    if (LANES == 16) transpose(rows + 8);
}

__attribute__((always_inline)) void to_lanes(const uint16 pairs[LANES], WORD message[16]) {
    uint8 left[LANES], right[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        left[lane] = pairs[lane].lo;
        right[lane] = pairs[lane].hi;
    }
    transpose_each_eight(left);
    transpose_each_eight(right);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        message[i] = WORD_OF(left, i);
        message[8 + i] = WORD_OF(right, i);
    }
}

__attribute__((always_inline)) void from_lanes(const WORD digest[8], uint8 nodes[LANES]) {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        nodes[i] = digest[i].s01234567;
#if LANES == 16
        nodes[8 + i] = digest[i].hi;
#endif
    }
    transpose_each_eight(nodes);
}
