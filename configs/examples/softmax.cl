// Softmax of each row: y = exp(x - m) / sum(exp(x - m)), where m is the row's largest value.
//
// One work-group of GROUP items, a power of two, takes a row. Each item keeps a running maximum and
// a sum that is rescaled whenever that grows, so the row is read only twice (Milakov and
// Gimelshein, "Online normalizer calculation for softmax", 2018).

// x is the largest value so far, and y the sum of exp(value - x).
float2 joined(float2 a, float2 b) {
    const float top = fmax(a.x, b.x);
    return (float2)(top, a.y * exp(a.x - top) + b.y * exp(b.x - top));
}

kernel void softmax(global const float* x, global float* y, int cols) {
    local float2 parts[GROUP];
    const int item = get_local_id(0);
    x += get_group_id(0) * cols;
    y += get_group_id(0) * cols;

    float2 own = (float2)(-FLT_MAX, 0.0f);
    for (int k = item; k < cols; k += GROUP) own = joined(own, (float2)(x[k], 1.0f));
    parts[item] = own;
    for (int reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach) parts[item] = joined(parts[item], parts[item + reach]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const float2 row = parts[0];
    for (int k = item; k < cols; k += GROUP) y[k] = exp(x[k] - row.x) / row.y;
}
