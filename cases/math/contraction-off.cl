/*+++
title = "With FP_CONTRACT off, a product is rounded before it is added"
about = """
The product 1 + 2^-11 + 2^-24 rounds to 1 + 2^-11, so the sum is zero. A fused operation leaves \
2^-24."""
spec = "OpenCL C: Floating-point Macros and Pragmas"
tags = ["fma", "pragma"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = ["0x1.001p0", "-0x1.002p0"], expect = [0] },
]
+++*/
#pragma OPENCL FP_CONTRACT OFF

kernel void k(global float *v) {
    v[0] = v[0] * v[0] + v[1];
}
