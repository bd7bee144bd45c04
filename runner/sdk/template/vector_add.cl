// A launch is rounded up to whole work-groups, so items past the end do nothing.
kernel void add_vectors(global const float* a, global const float* b, global float* sum,
                        ulong count) {
    const size_t i = get_global_id(0);
    if (i < count) sum[i] = a[i] + b[i];
}
