// A work-group's part in a single-pass scan. group_sum() must be defined first.
#pragma once

#include "letters.cl"
#include "tile.cl"

#ifndef PATIENCE
#define PATIENCE 256
#endif

#ifndef PREFETCH
#define PREFETCH(in, tile, count)
#endif

#ifdef FIXED_ORDER
#include "fixed_order.cl"
#endif

// The sum of all tiles before `tile`. The whole group looks, each item at one tile, since a narrower
// window falls behind the rate at which a large GPU starts tiles.
T look_back(global const T* in, ulong count, global ulong* mailboxes, uint tile, uint launch,
            local T* scratch, local uint* nearest) {
    const uint item = get_local_id(0), items = get_local_size(0);
    T sum = 0;
    uint end = tile;
    bool found_prefix = false;
    while (!found_prefix) {
        if (item == 0) *nearest = 4 * items + TILE_TOTAL;
        barrier(CLK_LOCAL_MEM_FENCE);  // `nearest` is reset.
        Letter letter = {PREFIX, 0};
        if (item < end) letter = await_letter(mailboxes, end - 1 - item, launch, PATIENCE);
        if (letter.tag != TILE_TOTAL) atomic_min(nearest, 4 * item + letter.tag);
        barrier(CLK_LOCAL_MEM_FENCE);  // `nearest` is the first item with a prefix or no letter.
        const uint stop = *nearest / 4, kind = *nearest % 4;
        T share = item <= stop ? letter.value : 0;
        if (kind == SILENT) share += share_of_tile(in, end - 1 - stop, count);
        sum += group_sum(share, scratch).total;
        end -= kind == SILENT ? stop + 1 : stop;
        found_prefix = kind == PREFIX;
    }
    return sum;
}

__attribute__((always_inline)) void scan_tile(uint tile, global const T* in, global T* out,
                                              global ulong* mailboxes, ulong count, uint exclusive,
                                              uint launch, local T* scratch, local T* before,
                                              local uint* nearest) {
    T4 rows[ROWS];
    load_tile(rows, in, tile, count);
    PREFETCH(in, tile, count);
#ifdef FIXED_ORDER
    const Scan scan = {in, count, mailboxes, launch, scratch, nearest};
    if (get_local_id(0) == 0) *nearest = UINT_MAX;
    T share = 0;  // As share_of_tile() adds it up.
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) share += sum4(rows[row]);
    post_total(scan, tile, share);
    scan_vectors(rows, before, scratch);
    const T offset = fixed_offset(scan, tile);
#else
    const T total = scan_vectors(rows, before, scratch);
    if (get_local_id(0) == 0) post(mailboxes, tile, 4 * launch + TILE_TOTAL, total);
    const T offset = look_back(in, count, mailboxes, tile, launch, scratch, nearest);
    if (get_local_id(0) == 0) post(mailboxes, tile, 4 * launch + PREFIX, offset + total);
#endif
    store_tile(rows, before, offset, out, tile, count, exclusive);
}
