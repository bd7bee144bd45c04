// c = a * b, for square matrices in rows whose side is a multiple of the tiles'. A work-group makes a
// TILE_M by TILE_N tile of c, TILE_K steps at a time, and a work-item keeps ROWS by COLUMNS of it in
// registers. The next slices of a and b are fetched while the last ones are multiplied.
//
// PAD floats after each row of a's slice spread its columns over the banks of local memory. With two
// SLICES in local memory, one barrier a round is enough. UNROLL is how many steps are unrolled.
//
// Method: register tiling, as in Volkov and Demmel,
// "Benchmarking GPUs to Tune Dense Linear Algebra" (2008).
#define ITEMS_M (TILE_M / ROWS)
#define ITEMS_N (TILE_N / COLUMNS)
#define ITEMS (ITEMS_M * ITEMS_N)
#define QUADS_OF_A (TILE_M * TILE_K / 4)
#define QUADS_OF_B (TILE_N * TILE_K / 4)
#define FETCHES(quads) (((quads) + ITEMS - 1) / ITEMS)
#define EACH_FETCH(quads)                                                   \
    _Pragma("unroll") for (uint n = 0, quad = item; n < FETCHES(quads); ++n, quad += ITEMS) \
        if ((quads) % ITEMS == 0 || quad < (quads))

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemm(global const float4* restrict a, global const float4* restrict b,
                 global float4* restrict c, int side) {
    // a's slice is turned, so that a work-item reads its rows four at a time.
    local float4 of_a[SLICES][TILE_K][(TILE_M + PAD) / 4];
    local float4 of_b[SLICES][TILE_K][TILE_N / 4];
    const uint item = get_local_id(0);
    const uint x = item % ITEMS_N;
    const uint y = item / ITEMS_N;
    const int quads_a_row = side / 4;
    a += get_group_id(1) * TILE_M * quads_a_row;
    b += get_group_id(0) * (TILE_N / 4);
    c += get_group_id(1) * TILE_M * quads_a_row + get_group_id(0) * (TILE_N / 4);

    float4 totals[ROWS][COLUMNS / 4];
#pragma unroll
    for (int i = 0; i < ROWS * COLUMNS / 4; ++i) totals[i / (COLUMNS / 4)][i % (COLUMNS / 4)] = 0;
    float4 next_a[FETCHES(QUADS_OF_A)];
    float4 next_b[FETCHES(QUADS_OF_B)];
#define FETCH()                                                                                    \
    EACH_FETCH(QUADS_OF_A) next_a[n] = a[quad / (TILE_K / 4) * quads_a_row + quad % (TILE_K / 4)]; \
    EACH_FETCH(QUADS_OF_B) next_b[n] = b[quad / (TILE_N / 4) * quads_a_row + quad % (TILE_N / 4)];
    FETCH()

    for (int start = 0, slice = 0; start < side; start += TILE_K, slice = (slice + 1) % SLICES) {
        EACH_FETCH(QUADS_OF_A) {
            local float* column = (local float*)of_a[slice][quad % (TILE_K / 4) * 4] + quad / (TILE_K / 4);
            column[0] = next_a[n].x;
            column[TILE_M + PAD] = next_a[n].y;
            column[2 * (TILE_M + PAD)] = next_a[n].z;
            column[3 * (TILE_M + PAD)] = next_a[n].w;
        }
        EACH_FETCH(QUADS_OF_B) of_b[slice][quad / (TILE_N / 4)][quad % (TILE_N / 4)] = next_b[n];
        // The slices are whole.
        barrier(CLK_LOCAL_MEM_FENCE);
        if (start + TILE_K < side) {
            a += TILE_K / 4;
            b += TILE_K * quads_a_row;
            FETCH()
        }
#pragma unroll UNROLL
        for (int k = 0; k < TILE_K; ++k) {
#pragma unroll
            for (int i = 0; i < ROWS / 4; ++i) {
                const float4 left = of_a[slice][k][y + i * ITEMS_M];
#pragma unroll
                for (int j = 0; j < COLUMNS / 4; ++j) {
                    const float4 right = of_b[slice][k][x + j * ITEMS_N];
                    totals[4 * i][j] += left.x * right;
                    totals[4 * i + 1][j] += left.y * right;
                    totals[4 * i + 2][j] += left.z * right;
                    totals[4 * i + 3][j] += left.w * right;
                }
            }
        }
#if SLICES == 1
        // No one still reads the slices.
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
#pragma unroll
        for (int j = 0; j < COLUMNS / 4; ++j) {
            c[(4 * (y + i / 4 * ITEMS_M) + i % 4) * quads_a_row + x + j * ITEMS_N] = totals[i][j];
        }
    }
}
