// A scan in one pass over memory. Each tile posts its own total, adds up the letters of the tiles
// before it back to one that knows its prefix, and then posts its own prefix.
//
// Nothing promises that an earlier group runs while this one waits. So after PATIENCE tries, a group
// sums the silent tile itself, and no schedule can make the kernel hang.
#pragma once

#include "mailbox.cl"
#include "tile.cl"

#ifndef PATIENCE
#define PATIENCE 256
#endif

// A letter's tag is 4 * launch + one of these.
#define SILENT 0U
#define TILE_TOTAL 1U
#define PREFIX 2U

// The letter of the tile `distance` before `end`, with only the kind left in its tag.
Letter await_letter(global ulong* mailboxes, uint end, uint distance, uint launch) {
    Letter letter = {PREFIX, 0};
    if (distance > end) return letter;
    for (uint tries = 0; tries < PATIENCE; ++tries) {
        letter = peek(mailboxes, end - distance);
        if (letter.tag / 4 == launch) {
            letter.tag %= 4;
            return letter;
        }
    }
    letter.tag = SILENT;
    letter.value = 0;
    return letter;
}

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
        const Letter letter = await_letter(mailboxes, end, item + 1, launch);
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
    const T total = scan_vectors(rows, before, scratch);
    if (get_local_id(0) == 0) post(mailboxes, tile, 4 * launch + TILE_TOTAL, total);
    const T offset = look_back(in, count, mailboxes, tile, launch, scratch, nearest);
    if (get_local_id(0) == 0) post(mailboxes, tile, 4 * launch + PREFIX, offset + total);
    store_tile(rows, before, offset, out, tile, count, exclusive);
}
