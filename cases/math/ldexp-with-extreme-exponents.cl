/*+++
title = "ldexp spans the whole range, and overflows for the largest int"
about = """
A scale of 2^240 is no float, yet the result is. Adding the largest int to an exponent must not \
wrap."""
spec = "OpenCL C: Math Functions; C99 §F.9.3.6 The ldexp functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "float", data = ["0x1p-120", "0x1p120", 4, 0.25], expect = ["0x1p120", "0x1p-120", inf, 0] },
  { buffer = "int", data = [240, -240, 2147483647, -2147483648] },
]
+++*/
kernel void k(global float *v, global const int *n) {
    size_t i = get_global_id(0);
    v[i] = ldexp(v[i], n[i]);
}
