// For GPUs: each work-item copies 16 bytes, the widest single load.
//
// Method: the copy of McCalpin's STREAM (1995).

kernel void copy_bytes(global const uchar* in, global uchar* out, ulong count) {
    const ulong first = 16 * (ulong)get_global_id(0);
    if (first + 16 <= count) {
        *(global uint4*)(out + first) = *(global const uint4*)(in + first);
    } else {
        for (ulong at = first; at < count; ++at) out[at] = in[at];
    }
}
