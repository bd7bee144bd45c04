// For CPUs: one partial sum per work-item, of a contiguous run, and a second launch of one item to
// add those up.
#include "elements.cl"

#define STEP 32
// Summing block by block keeps a long run's rounding error small.
#define BLOCK (256 * STEP)

kernel void dot_parts(global const T* a, global const T* b, global T* parts, ulong count) {
    const ulong run = (count / get_global_size(0) / STEP + 1) * STEP;
    ulong at = min(run * get_global_id(0), count);
    const ulong end = min(at + run, count);
    T sum = 0;
    while (at + STEP <= end) {
        // Four sums, since each addition must wait for the one before it.
        T8 s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (const ulong block_end = min(at + BLOCK, end); at + STEP <= block_end; at += STEP) {
            global const T8* x = (global const T8*)(a + at);
            global const T8* y = (global const T8*)(b + at);
            s0 += x[0] * y[0];
            s1 += x[1] * y[1];
            s2 += x[2] * y[2];
            s3 += x[3] * y[3];
        }
        sum += sum8((s0 + s1) + (s2 + s3));
    }
    for (; at < end; ++at) sum += a[at] * b[at];
    parts[get_global_id(0)] = sum;
}

kernel void sum_parts(global const T* parts, global T* dot, ulong count) {
    T total = 0;
    for (ulong i = 0; i < count; ++i) total += parts[i];
    *dot = total;
}
