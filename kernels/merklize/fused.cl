// For GPUs: each work-group climbs `levels` levels, from `width` neighbouring nodes of the level of
// `count`. It reads each level back from the cache that it has just written it to.
//
// The host makes `width` several times the group's size, so that every item has work on every
// level. Halving the busy items instead would leave some of a compute unit's schedulers idle.
#include "node.cl"

kernel void hash_subtrees(global const uint4* leaves, global uint4* tree, ulong leaf_count,
                          ulong count, uint width, uint levels, uint one) {
    const ulong first = get_group_id(0) * (ulong)width;
    global const uint4* children = (2 * count == leaf_count ? leaves : tree + 4 * count) + 4 * first;
    for (uint level = 0; level < levels; ++level) {
        global uint4* nodes = tree + 2 * ((count + first) >> level);
        for (uint i = get_local_id(0); i < width >> level; i += get_local_size(0)) {
            hash_node(children + 4 * i, nodes + 2 * i, one);
        }
        children = nodes;
        barrier(CLK_GLOBAL_MEM_FENCE);  // This level is written before the next reads it.
    }
}
