// c = a * b, for square matrices in rows, as the textbook has it.
kernel void plain(global const float* a, global const float* b, global float* c, int side) {
    int column = get_global_id(0);
    int row = get_global_id(1);
    float total = 0;
    for (int k = 0; k < side; ++k) total += a[row * side + k] * b[k * side + column];
    c[row * side + column] = total;
}

// The same, with each value read from global memory once for a whole tile.
__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void tiled(global const float* a, global const float* b, global float* c, int side) {
    local float of_a[TILE][TILE];
    local float of_b[TILE][TILE];
    int x = get_local_id(0);
    int y = get_local_id(1);
    int column = get_global_id(0);
    int row = get_global_id(1);
    float total = 0;
    for (int start = 0; start < side; start += TILE) {
        of_a[y][x] = row < side && start + x < side ? a[row * side + start + x] : 0;
        of_b[y][x] = column < side && start + y < side ? b[(start + y) * side + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) total += of_a[y][k] * of_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < side && column < side) c[row * side + column] = total;
}
