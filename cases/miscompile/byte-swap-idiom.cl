/*+++
title = "Shifts and masks that reverse bytes or bits give the right word"
about = """
Optimisers replace these idioms by single instructions, which the rest of the driver must know."""
spec = "OpenCL C: Shift Operators; OpenCL C: Bitwise Operators"
tags = ["integer", "optimiser"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint", data = [0x12345678], len = 2, expect = [0x78563412, 0x1e6a2c48] },
]

[[workaround]]
name = "no optimisation"
options = "-cl-opt-disable"
+++*/
kernel void k(global uint *v) {
    uint x = v[0];
    x = x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
    v[0] = x;
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    v[1] = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
}
