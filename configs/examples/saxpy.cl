// y = a * x + y, the SAXPY of BLAS.
kernel void saxpy(global const float* x, global float* y, float a, uint count) {
    size_t i = get_global_id(0);
    if (i < count) y[i] = a * x[i] + y[i];
}
