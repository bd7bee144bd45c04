// One pass of Batcher's bitonic sort: each work-item orders two keys that are `apart` places from each
// other. Runs of `run` keys go up and down in turn.
kernel void order_pairs(global uint* keys, uint run, uint apart) {
    uint pair = get_global_id(0);
    uint low = 2 * pair - pair % apart;
    uint first = keys[low];
    uint second = keys[low + apart];
    bool upwards = (low & run) == 0;
    keys[low] = upwards ? min(first, second) : max(first, second);
    keys[low + apart] = upwards ? max(first, second) : min(first, second);
}
