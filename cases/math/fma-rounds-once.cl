/*+++
title = "fma keeps the low bits of its product"
about = """
(1 + 2^-12) squared is 1 + 2^-11 + 2^-24, whose last term a separate multiplication loses."""
spec = "OpenCL C: Math Functions"
tags = ["fma", "accuracy"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = ["0x1.001p0", "-0x1.002p0"], expect = ["0x1p-24"] },
]
+++*/
kernel void k(global float *v) {
    v[0] = fma(v[0], v[0], v[1]);
}
