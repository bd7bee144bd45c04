// Appended to a kernel's source, so that the compiler says what its typedefs come to. The runner
// defines CLRUNNER_TYPES as one CLRUNNER_READ for each. An answer is the scalar's place in the list
// below, from 1, times 100, plus the lanes; or minus the size of any other type.
#define CLRUNNER_IS(type, other) __builtin_types_compatible_p(type, other)
#define CLRUNNER_VECTOR(type, scalar, place, lanes) \
    CLRUNNER_IS(type, scalar##lanes) * (100 * place + lanes)
#define CLRUNNER_FAMILY(type, scalar, place)                                             \
    (CLRUNNER_IS(type, scalar) * (100 * place + 1) +                                     \
     CLRUNNER_VECTOR(type, scalar, place, 2) + CLRUNNER_VECTOR(type, scalar, place, 3) + \
     CLRUNNER_VECTOR(type, scalar, place, 4) + CLRUNNER_VECTOR(type, scalar, place, 8) + \
     CLRUNNER_VECTOR(type, scalar, place, 16))

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLRUNNER_HALVES(type) CLRUNNER_FAMILY(type, half, 9)
#else
#define CLRUNNER_HALVES(type) CLRUNNER_IS(type, half) * 901
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLRUNNER_DOUBLES(type) CLRUNNER_FAMILY(type, double, 11)
#else
#define CLRUNNER_DOUBLES(type) 0
#endif

#define CLRUNNER_READ(type)                                                                      \
    *clrunner_answer = CLRUNNER_FAMILY(type, char, 1) + CLRUNNER_FAMILY(type, uchar, 2) +        \
                       CLRUNNER_FAMILY(type, short, 3) + CLRUNNER_FAMILY(type, ushort, 4) +      \
                       CLRUNNER_FAMILY(type, int, 5) + CLRUNNER_FAMILY(type, uint, 6) +          \
                       CLRUNNER_FAMILY(type, long, 7) + CLRUNNER_FAMILY(type, ulong, 8) +        \
                       CLRUNNER_HALVES(type) + CLRUNNER_FAMILY(type, float, 10) +                \
                       CLRUNNER_DOUBLES(type);                                                   \
    if (*clrunner_answer == 0) *clrunner_answer = -(int)sizeof(type);                            \
    ++clrunner_answer;

kernel void clrunner_read_types(global int* clrunner_answer) {
    CLRUNNER_TYPES
}
