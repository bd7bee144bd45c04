// One node of the tree, made by one work-item. A node is two uint4.
//
// The level of `count` nodes fills slots count to 2 * count - 1. Its children are the leaves if
// there are 2 * count of those, and else the slots from 2 * count on.
#pragma once

#include "blake3.cl"

// `a` and `b` are the left child, `c` and `d` the right.
__attribute__((always_inline)) uint8 parent_of(uint4 a, uint4 b, uint4 c, uint4 d, uint one) {
    const uint message[16] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w,
                              c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w};
    uint digest[8];
    hash_words(message, digest, one);
    return (uint8)(digest[0], digest[1], digest[2], digest[3],
                   digest[4], digest[5], digest[6], digest[7]);
}

__attribute__((always_inline)) void hash_node(global const uint4* children, global uint4* node,
                                              uint one) {
    const uint8 parent = parent_of(children[0], children[1], children[2], children[3], one);
    node[0] = parent.lo;
    node[1] = parent.hi;
}
