// Passes a value from one work-group to another within a launch.
//
// OpenCL 1.2 has no fence between groups, so a flag could arrive before its value. Here each 64-bit
// word holds 32 bits of the value and a tag, and both arrive at once. Tags differ from launch to
// launch, so a mailbox never needs clearing.
#pragma once

#include "elements.cl"

#ifndef LOAD_WORD
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define LOAD_WORD(word) atom_add(word, 0UL)
#define STORE_WORD(word, bits) atom_xchg(word, bits)
#endif

typedef struct {
    uint tag;  // 0 if the mailbox was caught between two letters.
    T value;
} Letter;

void post(global ulong* mailboxes, ulong index, uint tag, T value) {
#if T_WORDS == 1
    STORE_WORD(mailboxes + index, upsample(tag, as_uint(value)));
#else
    STORE_WORD(mailboxes + 2 * index, upsample(tag, as_uint2(value).x));
    STORE_WORD(mailboxes + 2 * index + 1, upsample(tag, as_uint2(value).y));
#endif
}

Letter peek(global ulong* mailboxes, ulong index) {
    const ulong low = LOAD_WORD(mailboxes + T_WORDS * index);
    Letter letter;
    letter.tag = (uint)(low >> 32);
#if T_WORDS == 1
    letter.value = as_T((uint)low);
#else
    const ulong high = LOAD_WORD(mailboxes + 2 * index + 1);
    if ((uint)(high >> 32) != letter.tag) letter.tag = 0;
    letter.value = as_T((uint2)((uint)low, (uint)high));
#endif
    return letter;
}

// 0, 1, 2... in the order in which `takers` ask. The last resets the counter for the next launch.
uint take_ticket(global uint* counter, uint takers) {
    const uint ticket = atomic_inc(counter);
    if (ticket == takers - 1) atomic_xchg(counter, 0U);
    return ticket;
}
