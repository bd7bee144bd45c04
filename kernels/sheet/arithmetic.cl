// Independent chains of multiply-adds, with nothing else in the loop.
//
// TYPE is half, float, double or uint. A work-item has CHAINS vectors of LANES values. They start
// as whole numbers below 128, so with a factor of 1 even a half stays exact through all STEPS.
//
// The factor is also what is added, since a GPU cannot fetch three doubles for every instruction.
// Each lane loads its own, since NVIDIA's GPUs use only half their units on a repeated half.

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

#if LANES == 1
#define VECTOR(type) type
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#else
#define VECTOR(type) PASTE(type, LANES)
#define LOAD(pointer) VECTOR(vload)(0, pointer)
#define STORE(value, pointer) VECTOR(vstore)(value, 0, pointer)
#endif

typedef VECTOR(int) Wholes;

#ifdef HALVES_BY_PTX
// NVIDIA's OpenCL C has no arithmetic on halves, though its GPUs do. A Value holds two.
typedef uint Value;

Value from_wholes(int2 wholes) {
    Value pair;
    asm("{ .reg .b16 x, y; cvt.rn.f16.s32 x, %1; cvt.rn.f16.s32 y, %2; mov.b32 %0, {x, y}; }"
        : "=r"(pair)
        : "r"(wholes.x), "r"(wholes.y));
    return pair;
}

int2 to_wholes(Value pair) {
    int first, second;
    asm("{ .reg .b16 x, y; mov.b32 {x, y}, %2; cvt.rzi.s32.f16 %0, x; cvt.rzi.s32.f16 %1, y; }"
        : "=r"(first), "=r"(second)
        : "r"(pair));
    return (int2)(first, second);
}

#define MULTIPLY_ADD(x, a) asm("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(x) : "r"(a))
#else
typedef VECTOR(TYPE) Value;
#define from_wholes PASTE(convert_, VECTOR(TYPE))
#define to_wholes PASTE(convert_, VECTOR(int))
#define MULTIPLY_ADD(x, a) x = x * a + a
#endif

// A CPU has about eight multiply-adds in flight, each of which needs a chain of its own.
#define FIRST_EIGHT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#if CHAINS == 12
#define EACH_CHAIN(DO) FIRST_EIGHT(DO) DO(8) DO(9) DO(10) DO(11)
#else
#define EACH_CHAIN(DO) FIRST_EIGHT(DO)
#endif

#define START(chain) Value x##chain = from_wholes(LOAD(own + chain * LANES));
#define STEP(chain) MULTIPLY_ADD(x##chain, factor);
#define ADD_UP(chain) sums += to_wholes(x##chain);
#define FOUR_TIMES(code) code code code code

kernel void multiply_add(global const int* starts, global int* results, global const int* factors) {
    global const int* own = starts + get_global_id(0) % 8;
    const Value factor = from_wholes(LOAD(factors));
    EACH_CHAIN(START)
    // On a GPU the loop's own instructions take the place of multiply-adds, so it has few rounds.
#pragma unroll 1
    for (int step = 0; step < STEPS; step += 64) {
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(EACH_CHAIN(STEP))))
    }
    Wholes sums = 0;
    EACH_CHAIN(ADD_UP)
    int lanes[LANES];
    STORE(sums, lanes);
    int sum = 0;
    for (int lane = 0; lane < LANES; ++lane) sum += lanes[lane];
    results[get_global_id(0)] = sum;
}
