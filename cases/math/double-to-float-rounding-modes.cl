/*+++
title = "convert_float rounds a double in the direction asked, also past the largest float"
about = "Towards zero, 10^300 becomes the largest float and not infinity."
spec = "OpenCL C: Rounding Modes"
tags = ["conversion", "double"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "double", data = ["0x1.00000001p0", 1e+300] },
  { buffer = "float", len = 5, expect = ["0x1.000002p0", 1, "-0x1.000002p0", "0x1.fffffep127", inf] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *x, global float *out) {
    out[0] = convert_float_rtp(x[0]);
    out[1] = convert_float_rtz(x[0]);
    out[2] = convert_float_rtn(-x[0]);
    out[3] = convert_float_rtz(x[1]);
    out[4] = convert_float_rtp(x[1]);
}
