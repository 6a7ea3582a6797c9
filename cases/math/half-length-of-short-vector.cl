/*+++
title = "length of a half vector a quarter long is a quarter"
about = "Nothing here is near the limits of half, but a library that rescales short vectors can overflow."
spec = "OpenCL C: Geometric Functions; OpenCL C: Relative Error as ULPs"
tags = ["half", "geometry"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half2", data = [0, 0.25] },
  { buffer = "half", len = 1, expect = [0.25], ulp = 3 },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half2 *v, global half *out) {
    *out = length(*v);
}
