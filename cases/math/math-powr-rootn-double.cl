/*+++
title = "powr and rootn of ordinary doubles are within 16 ulp"
about = "The full profile allows powr and rootn an error of 16 ulp."
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy", "double"]
refs = ["https://github.com/pocl/pocl/issues/2324"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "double", data = [3.0, 4.0, 125.0] },
  { buffer = "double", len = 2, expect = [81.0, 5.0], ulp = 16 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double *x, global double *out) {
    out[0] = powr(x[0], x[1]);
    out[1] = rootn(x[2], 3);
}
