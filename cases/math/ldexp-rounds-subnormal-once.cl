/*+++
title = "ldexp of a double vector rounds a subnormal result once"
about = """
The exact result is just above half of the smallest double, so it rounds up to that double. \
Scaling in steps loses the excess and gives 0."""
spec = "OpenCL C: Relative Error as ULPs"
tags = ["double", "vector", "accuracy"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "double4", len = 1, data = ["0x1.0000000000001p0", 1, 1, 1] },
  { buffer = "int4", data = [-1075, -1074, -1073, -1072] },
  { buffer = "ulong4", len = 1, expect = [1, 1, 2, 4] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double4 *x, global const int4 *n, global ulong4 *out) {
    *out = as_ulong4(ldexp(*x, *n));
}
