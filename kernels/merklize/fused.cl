// For GPUs: each work-group climbs `levels` levels, from `width` neighbouring nodes of the level of
// `count`. It reads each level back from the cache that it has just written it to, which is as fast
// as passing it on in local memory.
//
// The host makes `width` several times the group's size, so that every item has work on most levels.
//
// Method: Merkle's hash tree, as in per_level.cl, with a subtree per work-group.
#include "node.cl"

kernel void hash_subtrees(global const uint4* leaves, global uint4* tree, ulong leaf_count,
                          ulong count, uint width, uint levels, uint one) {
    const ulong first = get_group_id(0) * (ulong)width;
    const uint item = get_local_id(0), items = get_local_size(0);
    global const uint4* children = (2 * count == leaf_count ? leaves : tree + 4 * count) + 4 * first;
#pragma unroll 1
    for (uint level = 0; level < levels; ++level) {
        global uint4* nodes = tree + 2 * ((count + first) >> level);
        // The group's first and last items take turns at the narrow levels, so that these do not
        // all fall to one of the compute unit's schedulers.
        const uint own = level % 2 ? items - 1 - item : item;
#pragma unroll 1
        for (uint i = own; i < width >> level; i += items) {
            hash_node(children + 4 * i, nodes + 2 * i, one);
        }
        children = nodes;
        barrier(CLK_GLOBAL_MEM_FENCE);  // This level is written before the next reads it.
    }
}
