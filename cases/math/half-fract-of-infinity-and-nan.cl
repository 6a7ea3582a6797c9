/*+++
title = "fract of a half infinity is 0, and of a half NaN is NaN"
about = "Limiting x - floor(x) with fmin turns both into the largest half below one."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["half", "edge-case"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "half", data = [inf, nan, 1.25], expect = [0, nan, 0.25] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half *v) {
    half whole;
    v[get_global_id(0)] = fract(v[get_global_id(0)], &whole);
}
