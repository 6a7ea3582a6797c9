/*+++
title = "With cl_khr_fp16, half built-ins return halves"
about = "All results are exact in half, so the rounding mode does not matter."
spec = "OpenCL C: Half-Precision Floating-Point; OpenCL C: Math Functions"
tags = ["half"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half", data = [2.5, -3, 8] },
  { buffer = "half", len = 6, expect = [0.5, 2, 3, -2.5, 20, 0.5] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half *x, global half *out) {
    out[0] = fma(x[0], x[1], x[2]);
    out[1] = rint(x[0]);
    out[2] = round(x[0]);
    out[3] = copysign(x[0], x[1]);
    out[4] = ldexp(x[0], 3);
    out[5] = fmod(x[2], x[0]);
}
