// The sum over a work-group of any size, in two steps: within segments, then over them.
#pragma once

#include "elements.cl"

#define SEGMENT 16

// All items must call it, and only item 0 gets the sum. `scratch` holds twice as many values as
// there are items. A value passes through at most SEGMENT + items / SEGMENT additions.
T group_total(T value, local T* scratch) {
    const uint item = get_local_id(0), items = get_local_size(0);
    local T* segment_totals = scratch + items;

    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);  // The values are written, and an earlier call's totals read.
    if (item % SEGMENT == 0) {
#pragma unroll
        for (uint i = 1; i < SEGMENT; ++i) value += item + i < items ? scratch[item + i] : 0;
        segment_totals[item / SEGMENT] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // The totals are written, and the values read.
    if (item == 0) {
        for (uint i = 1; i * SEGMENT < items; ++i) value += segment_totals[i];
    }
    return value;
}
