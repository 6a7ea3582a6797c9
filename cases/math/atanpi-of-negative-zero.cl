/*+++
title = "atanpi of a double zero keeps its sign"
about = "The result is compared as bits, since the two zeros are equal as numbers."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["double", "signed-zero"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "double", data = [0.0, -0.0] },
  { buffer = "ulong", len = 2, expect = [0, "0x8000000000000000"] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *x, global ulong *out) {
    size_t i = get_global_id(0);
    out[i] = as_ulong(atanpi(x[i]));
}
