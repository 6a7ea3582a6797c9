/*+++
title = "fract, sinpi and round of doubles give their prescribed edge results"
about = """
The double versions are separate code from the float ones. 2^52 + 1 is odd and whole, and 0.5 - \
2^-54 rounds down."""
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Math Functions"
tags = ["double", "edge-case"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "double", data = ["-0x1p-80", "0x1.0000000000001p52", "0x1.fffffffffffffp-2"] },
  { buffer = "double", len = 4, expect = ["0x1.fffffffffffffp-1", 0, 0, "0x1.0000000000001p52"] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *x, global double *out) {
    double whole;
    out[0] = fract(x[0], &whole);
    out[1] = sinpi(x[1]);
    out[2] = round(x[2]);
    out[3] = round(x[1]);
}
