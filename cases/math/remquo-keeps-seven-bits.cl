/*+++
title = "remquo gives the low seven bits of the quotient"
about = """
C99 asks for three bits and OpenCL for seven. 301 / 3 rounds to 100, and 7 / 2 rounds to the \
even 4."""
spec = "OpenCL C: Math Functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = [301, -301, 7], expect = [1, -1, -1] },
  { buffer = "float", data = [3, 3, 2] },
  { buffer = "int", len = 3, expect = [100, -100, 4] },
]
+++*/
kernel void k(global float *x, global const float *y, global int *out) {
    size_t i = get_global_id(0);
    int q;
    x[i] = remquo(x[i], y[i], &q);
    out[i] = q % 128;
}
