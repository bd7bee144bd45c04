// A work-item's share of a dot product. A group reads a block of four vectors per item, which keeps
// eight loads in flight, and then strides past the other groups' blocks.
#pragma once

#include "elements.cl"

T strided_dot(global const T* a, global const T* b, ulong count) {
    const uint items = get_local_size(0);
    const ulong vectors = count / 4, stride = 4 * get_global_size(0);
    global const T4* a4 = (global const T4*)a;
    global const T4* b4 = (global const T4*)b;

    T4 sums = 0;
    ulong i = 4 * get_group_id(0) * items + get_local_id(0);
#pragma unroll 1
    for (; i + 3 * items < vectors; i += stride) {
        T4 x[4], y[4];
#pragma unroll
        for (uint k = 0; k < 4; ++k) {
            x[k] = a4[i + k * items];
            y[k] = b4[i + k * items];
        }
        sums += (x[0] * y[0] + x[1] * y[1]) + (x[2] * y[2] + x[3] * y[3]);
    }
#pragma unroll 1
    for (; i < vectors; i += items) sums += a4[i] * b4[i];

    T sum = sum4(sums);
#pragma unroll 1
    for (i = 4 * vectors + get_global_id(0); i < count; i += get_global_size(0)) sum += a[i] * b[i];
    return sum;
}
