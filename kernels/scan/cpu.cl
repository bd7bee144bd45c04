// For CPUs: as multi_pass.cl, but a tile is one work-item's contiguous run, in vectors of 8, and
// there are no barriers.
#include "elements.cl"
#include "streaming.cl"

#define TILE 32768

kernel void sum_tiles(global const T* in, global T* totals, ulong count) {
    ulong at = get_global_id(0) * (ulong)TILE;
    if (at >= count) return;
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
    totals[get_global_id(0)] = total;
}

// Within each half first, where shifts are cheap.
T8 inclusive_sums(T8 v) {
    const T zero = 0;
    v += (T8)(zero, v.s012, zero, v.s456);
    v += (T8)(zero, zero, v.s01, zero, zero, v.s45);
    return v + (T8)((T4)zero, v.s3333);
}

kernel void scan_tiles(global const T* in, global T* out, global const T* offsets, ulong count,
                       uint exclusive) {
    ulong at = get_global_id(0) * (ulong)TILE;
    if (at >= count) return;
    const ulong end = min(at + TILE, count);
    // The offset is kept apart, or small terms would be lost against it.
    const T offset = at == 0 ? 0 : offsets[get_global_id(0)];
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
