/*+++
title = "shuffle picks the lanes of a half vector"
about = "With cl_khr_fp16, shuffle takes halves with a mask of ushort."
spec = "OpenCL C: Miscellaneous Vector Functions"
tags = ["half", "vector", "missing-symbol"]
requires.extensions = ["cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "half4", data = [1, 2, 3, 4] },
  { buffer = "ushort2", data = [2, 0] },
  { buffer = "half2", len = 1, expect = [3, 1] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half4 *v, global const ushort2 *mask, global half2 *out) {
    *out = shuffle(*v, *mask);
}
