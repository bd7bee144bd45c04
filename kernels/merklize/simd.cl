// For CPUs: each work-item climbs `levels` levels, from `width` neighbouring nodes of the level of
// `count`, while they are in its cache. It makes eight hashes at once, one per vector lane.
#define WORD uint8
#ifdef __AVX2__
// Hides where a value came from. LLVM 15 otherwise moves each byte shuffle through the next xor,
// and so makes two of it.
#define SETTLE(word) __asm__("" : "+x"(word))
#endif
#include "blake3.cl"
#include "streaming.cl"

#define LANES 8
#define AHEAD (3 * LANES)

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

// Lanes past `last` repeat that node, so that a narrow level needs no code of its own.
__attribute__((always_inline)) void hash_nodes(global const uint8* children, global uint8* nodes,
                                               uint last) {
    uint8 message[16], digest[8];
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane) {
        const uint node = lane < last ? lane : last;
        message[lane] = children[2 * node];
        message[LANES + lane] = children[2 * node + 1];
    }
    transpose(message);
    transpose(message + LANES);
    hash_words(message, digest, 1);
    transpose(digest);
#pragma unroll
    for (uint lane = 0; lane < LANES; ++lane) nodes[lane < last ? lane : last] = digest[lane];
}

kernel void hash_subtrees(global const uint8* leaves, global uint8* tree, ulong leaf_count,
                          ulong count, uint width, uint levels) {
    const ulong first = get_global_id(0) * (ulong)width;
    if (first >= count) return;
    global const uint8* children = (2 * count == leaf_count ? leaves : tree + 2 * count) + 2 * first;
    for (uint level = 0; level < levels; ++level) {
        global uint8* nodes = tree + ((count + first) >> level);
        const uint level_width = width >> level;
        if (level_width < LANES) {
            hash_nodes(children, nodes, level_width - 1);
        } else {
            for (ulong i = 0; i < level_width; i += LANES) {
#pragma unroll
                for (uint line = 0; line < LANES; ++line) {
                    FETCH_AHEAD(children + 2 * (i + AHEAD + line));
                    if (line % 2 == 0) FETCH_AHEAD(nodes + i + AHEAD + line);
                }
                hash_nodes(children + 2 * i, nodes + i, LANES - 1);
            }
        }
        children = nodes;
    }
}
