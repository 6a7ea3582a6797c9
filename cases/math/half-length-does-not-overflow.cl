/*+++
title = "length of a half vector does not overflow on the way"
about = "The squares are far beyond the largest half, and the length is not."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["half", "geometry"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half2", data = [24576, 32768] },
  { buffer = "half", len = 1, expect = [40960], ulp = 2 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half2 *v, global half *out) {
    *out = length(*v);
}
