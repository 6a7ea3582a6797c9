/*+++
title = "A product of sin and cosh in double builds and runs"
about = """
This pair of built-ins has stalled a compiler. Each may be 4 ulp off, which the tolerance \
covers."""
spec = "OpenCL C: Math Functions; OpenCL C: Relative Error as ULPs"
tags = ["build-time", "double"]
refs = ["https://github.com/pocl/pocl/issues/777"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "double", data = [0.5, 1.0], expect = [0.5406126857131534, 1.2984575814159773], tolerance = 1e-14 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *v) {
    double x = v[get_global_id(0)];
    v[get_global_id(0)] = sin(x) * cosh(x);
}
