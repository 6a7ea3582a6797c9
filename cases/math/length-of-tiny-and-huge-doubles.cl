/*+++
title = "length of a double vector neither overflows nor underflows"
about = "The squares of both vectors are outside the range of double."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Geometric Functions"
tags = ["geometry", "double", "edge-case"]
requires.extensions = ["cl_khr_fp64"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "double2", data = ["0x3p600", "0x4p600", "0x3p-600", "0x4p-600"] },
  { buffer = "double", len = 2, expect = ["0x5p600", "0x5p-600"], ulp = 16 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global const double2 *in, global double *out) {
    out[get_global_id(0)] = length(in[get_global_id(0)]);
}
