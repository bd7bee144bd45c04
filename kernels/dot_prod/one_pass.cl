// For GPUs with 64-bit atomics: each work-group posts its partial sum, and the last to finish adds
// them up, in a fixed order. That saves a launch, which is much of the time at small sizes.
//
// Method: the last-block reduction that the CUDA Programming Guide gives for memory fences.
#include "group_total.cl"
#include "mailbox.cl"
#include "strided_dot.cl"

// `launch` counts from 1.
kernel void dot_all(global const T* a, global const T* b, global T* dot, global ulong* mailboxes,
                    global uint* tickets, ulong count, uint launch, local T* scratch) {
    local uint parts_to_add;
    const T part = group_total(strided_dot(a, b, count), scratch);
    const uint groups = get_num_groups(0);
    if (get_local_id(0) == 0) {
        bool is_last = false;
        if (groups == 1) {
            *dot = part;
        } else {
            post(mailboxes, get_group_id(0), launch, part);
            is_last = take_ticket(tickets, groups) == groups - 1;
        }
        parts_to_add = is_last ? groups : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // `parts_to_add` is written.
    if (parts_to_add == 0) return;

    T share = 0;
    for (uint i = get_local_id(0); i < parts_to_add; i += get_local_size(0)) {
        // Every group posted before it took its ticket, so this waits for memory, not for a group.
        Letter letter = peek(mailboxes, i);
        while (letter.tag != launch) letter = peek(mailboxes, i);
        share += letter.value;
    }
    const T total = group_total(share, scratch);
    if (get_local_id(0) == 0) *dot = total;
}
