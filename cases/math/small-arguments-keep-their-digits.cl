/*+++
title = "expm1, log1p and the hyperbolic functions of 2^-30 are 2^-30"
about = "Formulas through exp or log give zero here. The loosest of their bounds is 5 ulp, which is ten floats below a power of two."
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = ["0x1p-30"] },
  { buffer = "float", len = 6, expect = ["0x1p-30", "0x1p-30", "0x1p-30", "0x1p-30", "0x1p-30", "0x1p-30"], ulp = 11 },
]
+++*/
kernel void k(global const float *x, global float *out) {
    out[0] = expm1(x[0]);
    out[1] = log1p(x[0]);
    out[2] = sinh(x[0]);
    out[3] = tanh(x[0]);
    out[4] = asinh(x[0]);
    out[5] = atanh(x[0]);
}
