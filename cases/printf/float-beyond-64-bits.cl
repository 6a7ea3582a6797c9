/*+++
title = "%f prints a float that no 64-bit integer can hold"
about = """
A driver that takes the whole part through a ulong cannot print 10^20. A double holds that power \
exactly, and it has one significant digit."""
spec = "OpenCL C: printf Format String"
tags = ["float", "double"]
requires.opencl = "1.2"
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "double", data = [1e+20] },
]
stdout = "100000000000000000000.0\n"
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(double x) {
    printf("%.1f\n", x);
}
