/*+++
title = "fma gives +0 when it adds +0 to a product of -0"
about = "The sum of two zeros of opposite sign is +0 when rounding to nearest."
spec = "OpenCL C: Math Functions; C99 §F.9.10.1 The fma functions"
tags = ["fma", "signed-zero"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [0, -3] },
  { buffer = "uint", data = [7], expect = [0] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    out[0] = as_uint(fma(x[0], x[1], x[0]));
}
