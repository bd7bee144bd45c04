// Copies values through a chain of steps that change nothing, so its time follows ROUNDS.
kernel void churn(global const uint* in, global uint* out, uint one, uint zero) {
    // Volatile, so that every count compiles to the same code.
    volatile uint rounds = ROUNDS;
    uint value = in[get_global_id(0)];
    // An unrolled loop has a slower one for its remainder.
#pragma unroll 1
    for (uint left = rounds; left > 0; --left) value = (value * one + zero) * one + zero;
    out[get_global_id(0)] = value;
}
