// A look-back whose additions do not depend on the schedule. Tiles form batches, and a tile's offset
// is the sum of the earlier batches' totals and of the earlier tiles' in its own batch. No tile
// takes another's prefix, since which prefixes are ready is what differs between runs.
//
// A group that has waited too long for a letter works it out, to the same bits, and posts it.
// group_sum() must be defined first.
#pragma once

#include "letters.cl"
#include "tile.cl"

#ifndef BATCH
#define BATCH 128
#endif

typedef struct {
    global const T* in;
    ulong count;
    global ulong* mailboxes;  // One for each tile, and then one for each batch.
    uint launch;
    local T* scratch;
    local uint* silent;
} Scan;

void post_total(Scan scan, uint mailbox, T share) {
    const T total = group_sum(share, scan.scratch).total;
    if (get_local_id(0) == 0) post(scan.mailboxes, mailbox, 4 * scan.launch + TILE_TOTAL, total);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // `scratch` is read, and the total posted.
}

// This item's share of `letters` mailboxes. Lowers `*silent` to one that did not answer.
T share_of_letters(Scan scan, uint first, uint letters, uint tries) {
    T share = 0;
    for (uint i = get_local_id(0); i < letters; i += get_local_size(0)) {
        const Letter letter = await_letter(scan.mailboxes, first + i, scan.launch, tries);
        if (letter.tag == SILENT) atomic_min(scan.silent, first + i);
        share += letter.value;
    }
    return share;
}

// Reads and resets it.
uint first_silent(Scan scan) {
    barrier(CLK_LOCAL_MEM_FENCE);  // All items have looked.
    const uint silent = *scan.silent;
    barrier(CLK_LOCAL_MEM_FENCE);  // All have read it.
    if (get_local_id(0) == 0) *scan.silent = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);  // It is reset.
    return silent;
}

// The sum of all tiles before `tile`.
T fixed_offset(Scan scan, uint tile) {
    const uint tiles = get_num_groups(0), batch = tile / BATCH, tries = PATIENCE + 1;
    // The last tile of a batch begins with the batch's total, as may one that finds a batch silent.
    uint batch_to_post = tile % BATCH == BATCH - 1 ? batch : UINT_MAX;
    T offset_share = 0;
    bool done = false;
    while (!done) {
        const bool posts = batch_to_post != UINT_MAX;
        T share = share_of_letters(scan, (posts ? batch_to_post : batch) * BATCH,
                                   posts ? BATCH : tile % BATCH, tries);
        share += share_of_letters(scan, tiles, posts ? 0 : batch, tries);
        const uint silent = first_silent(scan);
        if (silent < tiles || (posts && silent == UINT_MAX)) {
            if (silent < tiles) share = share_of_tile(scan.in, silent, scan.count);
            post_total(scan, silent < tiles ? silent : tiles + batch_to_post, share);
        }
        if (silent >= tiles) batch_to_post = silent == UINT_MAX ? UINT_MAX : silent - tiles;
        done = !posts && silent == UINT_MAX;
        offset_share = share;
    }
    return group_sum(offset_share, scan.scratch).total;
}
