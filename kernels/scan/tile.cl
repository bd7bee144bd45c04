// A work-group's tile, held in registers. Each item has ROWS vectors; a row's vectors lie side by
// side in memory, so that loads and stores are coalesced. group_sum() must be defined first.
#pragma once

#include "elements.cl"

#ifndef ROWS
#define ROWS (16 / T_WORDS)
#endif

// All items call it together, each with its vector of a row.
#ifndef STORE_ROW
#define STORE_ROW(vector, pointer) (*(pointer) = (vector))
#endif

ulong tile_length(void) {
    return 4 * ROWS * (ulong)get_local_size(0);
}

// Past `count` come zeros.
T4 load_vector(global const T* in, ulong at, ulong count) {
    if (at + 4 <= count) return *(global const T4*)(in + at);
    return (T4)(at < count ? in[at] : 0, at + 1 < count ? in[at + 1] : 0,
                at + 2 < count ? in[at + 2] : 0, 0);
}

void store_vector(T4 vector, global T* out, ulong at, ulong count) {
    if (at + 4 <= count) {
        *(global T4*)(out + at) = vector;
        return;
    }
    if (at < count) out[at] = vector.x;
    if (at + 1 < count) out[at + 1] = vector.y;
    if (at + 2 < count) out[at + 2] = vector.z;
}

// The place in the tile of this item's vector of a row.
uint vector_index(uint row) {
    return row * (uint)get_local_size(0) + (uint)get_local_id(0);
}

__attribute__((always_inline)) void load_tile(T4 rows[ROWS], global const T* in, ulong tile,
                                              ulong count) {
    const ulong first = tile * tile_length();
    // With no test between them, a whole tile's loads are all in flight at once.
    if (first + tile_length() <= count) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            rows[row] = ((global const T4*)(in + first))[vector_index(row)];
        }
    } else {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            rows[row] = load_vector(in, first + 4 * vector_index(row), count);
        }
    }
}

// This item's share of a tile's total, read a vector at a time to spare registers.
T share_of_tile(global const T* in, ulong tile, ulong count) {
    T sum = 0;
    for (uint row = 0; row < ROWS; ++row) {
        sum += sum4(load_vector(in, tile * tile_length() + 4 * vector_index(row), count));
    }
    return sum;
}

// One gap in every ROWS values keeps the items' runs in different banks of local memory.
uint spaced(uint index) {
    return index + index / ROWS;
}

// Returns the tile's total, and leaves in `before` the sum of all that precedes each vector in the
// tile. `before` holds ROWS + 1 values per item.
__attribute__((always_inline)) T scan_vectors(const T4 rows[ROWS], local T* before,
                                              local T* scratch) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) before[spaced(vector_index(row))] = sum4(rows[row]);
    barrier(CLK_LOCAL_MEM_FENCE);  // All vectors' sums are written.

    local T* run = before + get_local_id(0) * (ROWS + 1);
    T run_total = 0;
#pragma unroll
    for (uint i = 0; i < ROWS; ++i) run_total += run[i];
    const GroupSum runs = group_sum(run_total, scratch);
    T so_far = runs.before;
#pragma unroll
    for (uint i = 0; i < ROWS; ++i) {
        const T vector_sum = run[i];
        run[i] = so_far;
        so_far += vector_sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // All runs are scanned.
    return runs.total;
}

// Exclusive sums are not made by subtraction, which would turn an infinity into NaN.
T4 scan_vector(T4 vector, T before, uint exclusive) {
    const T one = before + vector.x, two = one + vector.y, three = two + vector.z;
    return exclusive ? (T4)(before, one, two, three) : (T4)(one, two, three, three + vector.w);
}

// `offset` is the sum of all earlier tiles.
__attribute__((always_inline)) void store_tile(const T4 rows[ROWS], local const T* before, T offset,
                                               global T* out, ulong tile, ulong count,
                                               uint exclusive) {
    const ulong first = tile * tile_length();
    // Stepped rather than from vector_index(), or LLVM keeps every row's index in a register all
    // through the look-back, and fewer groups fit a compute unit.
    uint index = get_local_id(0);
    if (first + tile_length() <= count) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row, index += get_local_size(0)) {
            STORE_ROW(scan_vector(rows[row], offset + before[spaced(index)], exclusive),
                      (global T4*)(out + first) + index);
        }
    } else {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row, index += get_local_size(0)) {
            store_vector(scan_vector(rows[row], offset + before[spaced(index)], exclusive), out,
                         first + 4 * index, count);
        }
    }
}
