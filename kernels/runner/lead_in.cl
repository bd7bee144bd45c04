// Keeps one work-item busy for about half a million cycles, and touches next to no memory.

kernel void spin(global float* value) {
    float x = *value;
    // Each step needs the one before it, and rounding forbids a compiler to skip any.
    for (uint step = 0; step < 1U << 17; ++step) x = mad(x, 0.75f, 1.0f);
    *value = x;
}
