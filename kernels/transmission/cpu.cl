// For CPUs: each work-item copies a contiguous run, a cache line at a time.
#include "streaming.cl"

#define RUN (256 * 1024)
// A smaller copy stays in the cache, and is faster through it.
#define STREAM_FROM (8 << 20)

kernel void copy_bytes(global const uchar* in, global uchar* out, ulong count) {
    ulong at = RUN * (ulong)get_global_id(0);
    const ulong end = min(at + RUN, count);
    if (count >= STREAM_FROM) {
        for (; at + 64 <= end; at += 64) {
            STREAM(*(global const uint16*)(in + at), (global uint16*)(out + at));
        }
    }
    for (; at + 64 <= end; at += 64) *(global uint16*)(out + at) = *(global const uint16*)(in + at);
    for (; at < end; ++at) out[at] = in[at];
}
