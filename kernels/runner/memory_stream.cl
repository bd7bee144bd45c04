// Streams through a buffer, to measure a device's bandwidth and to empty its caches.
// `bytes` is a power of two. With CONTIGUOUS, for CPUs, each item has one long run; otherwise
// neighbouring items touch neighbouring vectors.
//
// Method: after McCalpin's STREAM (1995).
#include "streaming.cl"

#ifdef CONTIGUOUS
typedef uint16 Vector;
#define FOR_OWN_VECTORS(i, count)                                                            \
    for (ulong run = (count) / get_global_size(0), i = run * get_global_id(0), end = i + run; \
         i < end; ++i)
#else
typedef uint4 Vector;
#define FOR_OWN_VECTORS(i, count) \
    for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif

kernel void fill_all(global Vector* buffer, ulong bytes) {
    FOR_OWN_VECTORS(i, bytes / sizeof(Vector)) {
        Vector bits = (uint)i * 0x9e3779b9U;
        bits.s0123 *= (uint4)(3, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU);
        buffer[i] = bits;
    }
}

kernel void read_all(global Vector* buffer, ulong bytes) {
    const ulong quarter = bytes / sizeof(Vector) / 4;
    Vector sum = 0;
    // Four streams keep more loads in flight than one.
    FOR_OWN_VECTORS(i, quarter) {
        sum += buffer[i] + buffer[i + quarter] + buffer[i + 2 * quarter] + buffer[i + 3 * quarter];
    }
    // Never true in practice, but the compiler must load everything to know.
    if (all(sum == (Vector)(0x5bd1e995U))) buffer[0] = sum;
}

kernel void copy_half(global Vector* buffer, ulong bytes) {
    const ulong count = bytes / sizeof(Vector);
    FOR_OWN_VECTORS(i, count) buffer[count + i] = buffer[i];
}

kernel void stream_half(global Vector* buffer, ulong bytes) {
    const ulong count = bytes / sizeof(Vector);
    FOR_OWN_VECTORS(i, count) STREAM(buffer[i], buffer + count + i);
}
