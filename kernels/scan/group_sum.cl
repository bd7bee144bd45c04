// Sums over a work-group of any size, in two steps: within segments, then over them.
#pragma once

#include "elements.cl"

#define SEGMENT 16

typedef struct {
    T before;  // Of the items before this one.
    T total;
} GroupSum;

// All items must call it. `scratch` holds twice as many values as there are items. A value passes
// through at most SEGMENT + items / SEGMENT + 1 additions.
GroupSum group_sum(T value, local T* scratch) {
    const uint item = get_local_id(0);
    const uint items = get_local_size(0);
    const uint segment = item / SEGMENT;
    local T* segment_totals = scratch + items;

    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);  // The values are written, and an earlier call's totals read.
    T in_segment = 0;
#pragma unroll
    for (uint i = 0; i < SEGMENT - 1; ++i) {
        if (i < item % SEGMENT) in_segment += scratch[segment * SEGMENT + i];
    }
    if (item % SEGMENT == SEGMENT - 1 || item == items - 1) {
        segment_totals[segment] = in_segment + value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The totals are written, and the values read.

    GroupSum sum = {0, 0};
    for (uint i = 0; i * SEGMENT < items; ++i) {
        if (i == segment) sum.before = sum.total + in_segment;
        sum.total += segment_totals[i];
    }
    return sum;
}
