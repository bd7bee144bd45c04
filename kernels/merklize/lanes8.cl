// Turns eight nodes' words into vectors with a node per lane, and back.
#define LANES 8
#define WORD uint8

#ifdef CLRUNNER_SPIRV
// From a module, rotate() on vectors makes the hash three times as slow on PoCL 5.
#define ROTATE_RIGHT(x, bits) (((x) >> (bits)) | ((x) << (32 - (bits))))
#endif

#ifdef __AVX2__
// Hides where a value came from. LLVM 15 otherwise moves each byte shuffle through the next xor,
// and so makes two of it.
#define SETTLE(word) __asm__("" : "+x"(word))
#endif

// The three steps are x86's unpack and lane-permute instructions.
__attribute__((always_inline)) void transpose(uint8 rows[LANES]) {
    uint8 pairs[LANES], quads[LANES];
#pragma unroll
    for (int i = 0; i < LANES; i += 2) {
        const uint16 both = (uint16)(rows[i], rows[i + 1]);
        pairs[i] = both.s08194c5d;
        pairs[i + 1] = both.s2a3b6e7f;
    }
#pragma unroll
    for (int i = 0; i < LANES / 2; ++i) {
        const int from = i / 2 * 4 + i % 2;
        const uint16 both = (uint16)(pairs[from], pairs[from + 2]);
        quads[2 * i] = both.s018945cd;
        quads[2 * i + 1] = both.s23ab67ef;
    }
#pragma unroll
    for (int i = 0; i < LANES / 2; ++i) {
        rows[i] = (uint8)(quads[i].lo, quads[i + 4].lo);
        rows[i + 4] = (uint8)(quads[i].hi, quads[i + 4].hi);
    }
}

__attribute__((always_inline)) void to_lanes(const uint16 pairs[LANES], WORD message[16]) {
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        message[lane] = pairs[lane].lo;
        message[LANES + lane] = pairs[lane].hi;
    }
    transpose(message);
    transpose(message + LANES);
}

__attribute__((always_inline)) void from_lanes(WORD digest[8], uint8 nodes[LANES]) {
    transpose(digest);
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) nodes[lane] = digest[lane];
}
