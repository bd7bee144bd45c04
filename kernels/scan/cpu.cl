// For CPUs: a single-pass scan in which a tile is one work-item's contiguous run. The item sums its
// tile, learns its offset, and scans the tile while that is still in its cache.
//
// Method: Merrill and Garland's decoupled look-back (2016); letters.cl has the protocol.
#include "letters.cl"
#include "streaming.cl"

#define TILE 16384

#ifndef PATIENCE
#define PATIENCE 4096
#endif

T sum_tile(global const T* in, uint tile, ulong count) {
    ulong at = tile * (ulong)TILE;
    const ulong end = min(at + TILE, count);
    // Four sums, since each addition must wait for the one before it.
    T8 a = 0, b = 0, c = 0, d = 0;
    for (; at + 32 <= end; at += 32) {
        global const T8* vectors = (global const T8*)(in + at);
        a += vectors[0];
        b += vectors[1];
        c += vectors[2];
        d += vectors[3];
    }
    T total = sum8((a + b) + (c + d));
    for (; at < end; ++at) total += in[at];
    return total;
}

// Adds from left to right, so that every schedule rounds alike.
T look_back(global const T* in, ulong count, global ulong* mailboxes, uint tile, uint launch) {
    T sum = 0;
    uint from = tile;
    for (; from > 0; --from) {
        const Letter letter = await_letter(mailboxes, from - 1, launch, 1);
        if (letter.tag != PREFIX) continue;
        sum = letter.value;
        break;
    }
    for (; from < tile; ++from) {
        const Letter letter = await_letter(mailboxes, from, launch, PATIENCE);
        if (letter.tag == PREFIX) sum = 0;
        sum += letter.tag == SILENT ? sum_tile(in, from, count) : letter.value;
    }
    return sum;
}

// Within each half first, where shifts are cheap.
T8 inclusive_sums(T8 v) {
    const T zero = 0;
    v += (T8)(zero, v.s012, zero, v.s456);
    v += (T8)(zero, zero, v.s01, zero, zero, v.s45);
    return v + (T8)((T4)zero, v.s3333);
}

// The offset is kept out of the running sum, or small terms would be lost against it.
void scan_tile(global const T* in, global T* out, uint tile, ulong count, T offset, uint exclusive) {
    ulong at = tile * (ulong)TILE;
    const ulong end = min(at + TILE, count);
    T8 carry = 0;
    for (; at + 8 <= end; at += 8) {
        const T8 sums = inclusive_sums(*(global const T8*)(in + at));
        const T8 wanted = exclusive ? (T8)((T)0, sums.s0123, sums.s456) : sums;
        STREAM(wanted + carry + offset, (global T8*)(out + at));
        carry += sums.s77777777;
    }
    for (T sum = carry.s0; at < end; ++at) {
        const T next = sum + in[at];
        out[at] = offset + (exclusive ? sum : next);
        sum = next;
    }
}

kernel void scan_all(global const T* in, global T* out, global ulong* mailboxes,
                     global uint* tickets, ulong count, uint exclusive, uint launch) {
    const uint tiles = (count + TILE - 1) / TILE;
    if (get_global_id(0) >= tiles) return;
    const uint tile = take_ticket(tickets, tiles);
    const T total = sum_tile(in, tile, count);
    post(mailboxes, tile, 4 * launch + TILE_TOTAL, total);
    const T offset = look_back(in, count, mailboxes, tile, launch);
    post(mailboxes, tile, 4 * launch + PREFIX, offset + total);
    scan_tile(in, out, tile, count, offset, exclusive);
}
