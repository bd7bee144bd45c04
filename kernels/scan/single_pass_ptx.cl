// For NVIDIA GPUs from Volta on: the look-back scan with warp shuffles, plain loads for the
// mailboxes, and a prefetch. The group's size is a multiple of 32. Builds from source only.
//
// Method: Merrill and Garland's decoupled look-back (2016); letters.cl has the protocol.
#include "elements.cl"

#define WARP 32

// How far ahead a group asks the L2 cache for input. A tile that finds its input there posts its
// total sooner, and keeps those after it waiting less.
#ifndef PREFETCH_BYTES
#define PREFETCH_BYTES (4 << 20)
#endif

ulong load_word(global ulong* word) {
    ulong bits;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(bits) : "l"(word) : "memory");
    return bits;
}

void store_word(global ulong* word, ulong bits) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(bits) : "memory");
}

#define LOAD_WORD load_word
#define STORE_WORD store_word

uint word_from_below(uint word, uint distance) {
    asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
    return word;
}

// The value of the lane `distance` below, or 0 where there is none.
T from_below(T value, uint distance) {
#if T_WORDS == 1
    const T other = as_T(word_from_below(as_uint(value), distance));
#else
    const T other = as_T((uint2)(word_from_below(as_uint2(value).x, distance),
                                 word_from_below(as_uint2(value).y, distance)));
#endif
    return get_local_id(0) % WARP >= distance ? other : 0;
}

typedef struct {
    T before;
    T total;
} GroupSum;

// As in group_sum.cl, with warps for segments. A barrier must lie between two calls.
GroupSum group_sum(T value, local T* warp_totals) {
    const uint warp = get_local_id(0) / WARP;
#pragma unroll
    for (uint distance = 1; distance < WARP; distance *= 2) value += from_below(value, distance);
    if (get_local_id(0) % WARP == WARP - 1) warp_totals[warp] = value;
    const T in_warp = from_below(value, 1);
    barrier(CLK_LOCAL_MEM_FENCE);  // The warps' totals are written.

    GroupSum sum = {0, 0};
    for (uint i = 0; i < get_local_size(0) / WARP; ++i) {
        if (i == warp) sum.before = sum.total + in_warp;
        sum.total += warp_totals[i];
    }
    return sum;
}

#if T_WORDS == 2
uint word_of_neighbour(uint word) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, 0xffffffff;" : "+r"(word));
    return word;
}

uint4 traded(uint4 words) {
    return (uint4)(word_of_neighbour(words.x), word_of_neighbour(words.y),
                   word_of_neighbour(words.z), word_of_neighbour(words.w));
}

// A vector takes two stores, and each would fill half of a 32-byte sector. So two neighbours trade
// halves, and write one's vector together and then the other's.
void store_in_pairs(T4 vector, global T4* place) {
    const uint odd = get_local_id(0) % 2;
    const uint4 low = as_uint4(vector.lo), high = as_uint4(vector.hi);
    const uint4 other = traded(odd ? low : high);
    global uint4* halves = (global uint4*)place - odd;
    halves[0] = odd ? other : low;
    halves[2] = odd ? high : other;
}

#define STORE_ROW store_in_pairs
#ifndef ROWS
#define ROWS 12
#endif
#endif

#include "tile.cl"

void prefetch_later_tile(global const T* in, ulong tile, ulong count) {
    const uint line = 128 / sizeof(T);
    const ulong first = tile * tile_length() + PREFETCH_BYTES / sizeof(T);
    if (PREFETCH_BYTES == 0 || first + tile_length() > count) return;
    for (uint i = get_local_id(0) * line; i < tile_length(); i += get_local_size(0) * line) {
        asm volatile("prefetch.global.L2 [%0];" : : "l"(in + first + i));
    }
}

#define PREFETCH prefetch_later_tile
#include "look_back.cl"

// These GPUs start groups in order, so tickets would only add a round trip to memory.
kernel void scan_all(global const T* in, global T* out, global ulong* mailboxes,
                     global uint* tickets, ulong count, uint exclusive, uint launch,
                     local T* scratch, local T* before) {
    local uint nearest;
    scan_tile(get_group_id(0), in, out, mailboxes, count, exclusive, launch, scratch, before,
              &nearest);
}
