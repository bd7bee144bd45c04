// The element type T and its vectors, from TYPE=f32, f64, u32 or u64.
#pragma once

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#define f32_scalar float
#define f64_scalar double
#define u32_scalar uint
#define u64_scalar ulong
#define f32_words 1
#define f64_words 2
#define u32_words 1
#define u64_words 2
#define f64_is_double 1

#define SCALAR PASTE(TYPE, _scalar)
#define T_WORDS PASTE(TYPE, _words)  // 32-bit words in a T

#if PASTE(TYPE, _is_double)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef SCALAR T;
typedef PASTE(SCALAR, 4) T4;
typedef PASTE(SCALAR, 8) T8;
#define as_T PASTE(as_, SCALAR)

T sum4(T4 values) {
    return (values.x + values.y) + (values.z + values.w);
}

T sum8(T8 values) {
    return sum4(values.lo + values.hi);
}
