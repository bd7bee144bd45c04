// A work-item's share of a dot product. A group reads a block of four vectors per item, which keeps
// eight loads in flight, and then strides past the other groups' blocks.
#pragma once

#include "elements.cl"

// A vector is 16 bytes, the widest single load, so that neighbouring items read whole sectors.
#if T_WORDS == 1
#define WIDTH 4
#define sum_of(vector) sum4(vector)
#else
#define WIDTH 2
#define sum_of(vector) ((vector).x + (vector).y)
#endif
typedef PASTE(SCALAR, WIDTH) Vector;

Vector sum_of_products(const Vector x[4], const Vector y[4]) {
    return (x[0] * y[0] + x[1] * y[1]) + (x[2] * y[2] + x[3] * y[3]);
}

T strided_dot(global const T* a, global const T* b, ulong count) {
    const uint items = get_local_size(0);
    const ulong vectors = count / WIDTH, stride = 4 * get_global_size(0);
    global const Vector* left = (global const Vector*)a;
    global const Vector* right = (global const Vector*)b;

    Vector sums = 0, x[4], y[4];
    ulong i = 4 * get_group_id(0) * items + get_local_id(0);
#pragma unroll 1
    for (; i + 3 * items < vectors; i += stride) {
#pragma unroll
        for (uint k = 0; k < 4; ++k) {
            x[k] = left[i + k * items];
            y[k] = right[i + k * items];
        }
        sums += sum_of_products(x, y);
    }

    // A short vector is all tail, so the tail's loads are in flight together too.
#pragma unroll
    for (uint k = 0; k < 4; ++k) {
        const bool inside = k < 3 && i + k * items < vectors;
        x[k] = inside ? left[i + k * items] : 0;
        y[k] = inside ? right[i + k * items] : 0;
    }
    T sum = 0;
#pragma unroll 1
    for (i = WIDTH * vectors + get_global_id(0); i < count; i += get_global_size(0)) sum += a[i] * b[i];
    sums += sum_of_products(x, y);
    return sum + sum_of(sums);
}
