// A matrix of 4-bit weights times a vector of floats.
//
// Each 32 weights of a row are a block with one scale. Byte j holds weight j in its low half and
// weight j + 16 in its high half, and a weight is scale * (its four bits - 8). One work-group of
// GROUP items, a power of two, takes a row.

typedef struct {
    ushort scale;  // A half, which not every device can name as a field.
    uchar bits[16];
} block;

kernel void multiply(global const block* w, global const float* x, global float* y, int blocks) {
    local float parts[GROUP];
    const int item = get_local_id(0);
    w += get_group_id(0) * blocks;

    float sum = 0.0f;
    for (int b = item; b < blocks; b += GROUP) {
        const uchar16 bits = vload16(0, w[b].bits);
        const float16 terms = (convert_float16(bits & (uchar)15) - 8.0f) * vload16(2 * b, x) +
                              (convert_float16(bits >> (uchar)4) - 8.0f) * vload16(2 * b + 1, x);
        const float8 eight = terms.lo + terms.hi;
        const float scale = vload_half(0, (global const half*)&w[b].scale);
        sum += scale * dot(eight.lo + eight.hi, (float4)1.0f);
    }
    parts[item] = sum;
    for (int reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach) parts[item] += parts[item + reach];
    }
    if (item == 0) y[get_group_id(0)] = parts[0];
}
