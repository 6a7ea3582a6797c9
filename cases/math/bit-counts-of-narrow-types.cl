/*+++
title = "clz and popcount count in the width of their own type"
about = "A negative char has eight bits, not 32, and clz of zero is the width."
spec = "OpenCL C: Integer Functions"
tags = ["integer"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "char", data = [0, -1, 1] },
  { buffer = "int", len = 6, expect = [8, 0, 15, 64, 8, 16] },
]
+++*/
kernel void k(global const char *c, global int *out) {
    out[0] = clz(c[0]);
    out[1] = clz(c[1]);
    out[2] = clz((short)c[2]);
    out[3] = clz((long)c[0]);
    out[4] = popcount(c[1]);
    out[5] = popcount((short)c[1]);
}
