// For GPUs with 64-bit atomics: the look-back scan in portable OpenCL C. Tiles go to groups in the
// order in which those start, so a group waits only for groups that have begun.
//
// Method: Merrill and Garland's decoupled look-back (2016); letters.cl has the protocol.
#include "group_sum.cl"
// Needs group_sum() first.
#include "look_back.cl"

kernel void scan_all(global const T* in, global T* out, global ulong* mailboxes,
                     global uint* tickets, ulong count, uint exclusive, uint launch,
                     local T* scratch, local T* before) {
    local uint tile, nearest;
    if (get_local_id(0) == 0) tile = take_ticket(tickets, get_num_groups(0));
    barrier(CLK_LOCAL_MEM_FENCE);  // `tile` is written.
    scan_tile(tile, in, out, mailboxes, count, exclusive, launch, scratch, before, &nearest);
}
