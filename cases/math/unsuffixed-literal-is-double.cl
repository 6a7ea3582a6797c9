/*+++
title = "A literal without a suffix is a double, and one with f is not"
about = """
The root of the wrong values of 2010: the float 0.1f equals the literal 0.1f and is greater than \
0.1."""
spec = "OpenCL C: Usual Arithmetic Conversions; C99 §6.4.4.2 Floating constants"
tags = ["forum-2010", "double", "literal"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [0.1] },
  { buffer = "int", len = 4, expect = [1, 1, 8, 4] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const float *x, global int *out) {
    out[0] = x[0] == 0.1f;
    out[1] = x[0] > 0.1;
    out[2] = sizeof(x[0] + 0.0);
    out[3] = sizeof(x[0] + 0.0f);
}
