/*+++
title = "%e prints three-digit exponents and 15 digits of a double"
about = """
The exponent takes as many digits as it needs. None of these values survives a detour through \
float."""
spec = "OpenCL C: printf Format String"
tags = ["float", "double"]
requires.opencl = "1.2"
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "double", data = [1e+300, 1e-300, 1.23456789012345, 0] },
]
stdout = "1.000e+300 1.000e-300 1.23456789012345e+00\n"
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(double4 v) {
    printf("%.3e %.3e %.14e\n", v.x, v.y, v.z);
}
