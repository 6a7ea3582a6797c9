/*+++
title = "ilogb of zero, NaN and infinity gives the values that the macros name"
about = "A compiler's headers and its library must agree on FP_ILOGB0 and FP_ILOGBNAN."
spec = "OpenCL C: Floating-point Macros and Pragmas; C99 §7.12.6.5 The ilogb functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [0, nan, inf, -12] },
  { buffer = "int", len = 4, expect = [1, 1, 2147483647, 3] },
]
+++*/
kernel void k(global const float *x, global int *out) {
    out[0] = ilogb(x[0]) == FP_ILOGB0;
    out[1] = ilogb(x[1]) == FP_ILOGBNAN;
    out[2] = ilogb(x[2]);
    out[3] = ilogb(x[3]);
}
