// Each work-group adds up its share of the values. `scratch` has room for one per work-item, and
// their number is a power of two.
//
// Method: the tree of Harris, "Optimizing Parallel Reduction in CUDA" (2007).
kernel void sum(global const uint* values, global uint* totals, local uint* scratch, uint count) {
    size_t own = get_local_id(0);
    uint total = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) total += values[i];
    scratch[own] = total;
    for (size_t apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < apart) scratch[own] += scratch[own + apart];
    }
    if (own == 0) totals[get_group_id(0)] = scratch[0];
}
