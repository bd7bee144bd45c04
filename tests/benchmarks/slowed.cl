// merklize's per_level, in which EXTRA_PERCENT of the work-groups hash their nodes twice.
#include "extra.h"
#include "node.cl"

kernel void hash_level(global const uint4* leaves, global uint4* tree, ulong leaf_count,
                       ulong count) {
    const ulong i = get_global_id(0);
    if (i >= count) return;
    global const uint4* children = 2 * count == leaf_count ? leaves : tree + 4 * count;
    // Volatile, so that every setting compiles to the same code and the second hash stays.
    volatile uint percent = EXTRA_PERCENT;
    const uint times = 1 + ((get_group_id(0) * 37 + 99) % 100 < percent);
#pragma unroll 1
    for (uint time = 0; time < times; ++time) hash_node(children + 4 * i, tree + 2 * (count + i), 1);
}
