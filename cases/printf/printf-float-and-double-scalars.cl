/*+++
title = "printf prints a float and a double variable with %f"
about = "%f takes a float or a double argument, and a double keeps its full precision."
spec = "OpenCL C: printf Format String"
tags = ["float"]
refs = ["https://github.com/pocl/pocl/issues/1757"]
requires.opencl = "1.2"
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
stdout = "1.500000 1234.000000125000 3.000000 3\n"
args = [
  { value = "float", data = [1.5] },
  { value = "double", data = [1234.000000125] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(float f, double d) { printf("%f %.12f %f %d\n", f, d, f + f, 3); }
