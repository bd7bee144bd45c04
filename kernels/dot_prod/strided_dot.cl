// A work-item's share of a dot product, where neighbouring items read neighbouring vectors.
#pragma once

#include "elements.cl"

T strided_dot(global const T* a, global const T* b, ulong count) {
    global const T4* a4 = (global const T4*)a;
    global const T4* b4 = (global const T4*)b;
    const ulong stride = get_global_size(0), vectors = count / 4;
    T4 sums = 0;
    ulong i = get_global_id(0);
    // Four steps at once keep eight loads in flight.
    for (; i + 3 * stride < vectors; i += 4 * stride) {
        sums += (a4[i] * b4[i] + a4[i + stride] * b4[i + stride]) +
                (a4[i + 2 * stride] * b4[i + 2 * stride] + a4[i + 3 * stride] * b4[i + 3 * stride]);
    }
#pragma unroll 1
    for (; i < vectors; i += stride) sums += a4[i] * b4[i];
    T sum = sum4(sums);
#pragma unroll 1
    for (i = 4 * vectors + get_global_id(0); i < count; i += stride) sum += a[i] * b[i];
    return sum;
}
