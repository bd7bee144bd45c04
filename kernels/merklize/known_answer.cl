// Hashes one message through two interfaces, so that a fault in the hash or in the device's byte
// order is named before any tree is timed.
#include "node.cl"

kernel void hash_as_bytes(global const uchar* bytes, global uchar* hash, uint one) {
    uint message[16] = {0}, digest[8];
    for (int i = 0; i < 64; ++i) message[i / 4] |= (uint)bytes[i] << (8 * (i % 4));
    hash_words(message, digest, one);
    for (int i = 0; i < 32; ++i) hash[i] = (uchar)(digest[i / 4] >> (8 * (i % 4)));
}

kernel void hash_as_words(global const uint4* words, global uint4* hash, uint one) {
    hash_node(words, hash, one);
}
