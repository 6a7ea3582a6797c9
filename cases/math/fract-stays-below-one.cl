/*+++
title = "fract of a tiny negative number is below one, and of infinity is zero"
about = "x - floor(x) would round up to 1 for the first and be NaN for the second."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2; OpenCL C: Math Functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = ["-0x1p-40", inf, -1.25], expect = ["0x1.fffffep-1", 0, 0.75] },
  { buffer = "float", len = 3, expect = [-1, inf, -2] },
]
+++*/
kernel void k(global float *v, global float *whole) {
    size_t i = get_global_id(0);
    v[i] = fract(v[i], whole + i);
}
