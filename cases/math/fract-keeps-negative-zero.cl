/*+++
title = "fract of -0 and of minus infinity is -0"
about = "Both results are prescribed with their sign, so they are compared as bits."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [-0.0, -inf] },
  { buffer = "uint", len = 2, expect = [0x80000000, 0x80000000] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    float whole;
    out[get_global_id(0)] = as_uint(fract(x[get_global_id(0)], &whole));
}
