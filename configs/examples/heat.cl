// One time step of heat on a square plate, whose rim is held at its temperature: the
// explicit five-point stencil.
kernel void diffuse(global const float* now, global float* next, int side) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= side || y >= side) return;
    int at = y * side + x;
    bool on_rim = x == 0 || y == 0 || x == side - 1 || y == side - 1;
    next[at] = on_rim ? now[at]
                      : 0.25f * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);
}
