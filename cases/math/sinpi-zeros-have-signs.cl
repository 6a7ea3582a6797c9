/*+++
title = "sinpi, cospi and tanpi give the prescribed zeros"
about = """
sinpi of a whole number has that number's sign, cospi of a half is +0, and tanpi of an odd \
number has the opposite sign."""
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [1, -3, 1.5, 0.5] },
  { buffer = "uint", len = 5, expect = [0x00000000, 0x80000000, 0x00000000, 0x00000000, 0x80000000] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    out[0] = as_uint(sinpi(x[0]));
    out[1] = as_uint(sinpi(x[1]));
    out[2] = as_uint(cospi(x[2]));
    out[3] = as_uint(cospi(x[3]));
    out[4] = as_uint(tanpi(x[0]));
}
