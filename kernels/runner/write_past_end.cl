// Writes one byte where the host says. That is just past the end of `part`, in its guard, unless
// the driver keeps accesses within a sub-buffer.
kernel void write_past_end(global uchar* part, uint bytes) {
    part[bytes] = 0;
}
