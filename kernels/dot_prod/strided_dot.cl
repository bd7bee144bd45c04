// A work-item's share of a dot product, where neighbouring items read neighbouring vectors.
#pragma once

#include "elements.cl"

T strided_dot(global const T* a, global const T* b, ulong count) {
    global const T4* a4 = (global const T4*)a;
    global const T4* b4 = (global const T4*)b;
    const ulong stride = get_global_size(0), vectors = count / 4;
    T4 even = 0, odd = 0;
    ulong i = get_global_id(0);
    // Two steps at once keep four loads in flight.
    for (; i + stride < vectors; i += 2 * stride) {
        even += a4[i] * b4[i];
        odd += a4[i + stride] * b4[i + stride];
    }
    if (i < vectors) even += a4[i] * b4[i];
    T sum = sum4(even + odd);
    for (i = 4 * vectors + get_global_id(0); i < count; i += stride) sum += a[i] * b[i];
    return sum;
}
