/*+++
title = "sign gives 0 for NaN and keeps the sign of a zero"
about = "The specification lists all of these, so the bits of the zeros are compared."
spec = "OpenCL C: Common Functions"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [nan, -0.0, 0.0, -3] },
  { buffer = "uint", len = 4, expect = [1, 0x80000000, 0x00000000, 0xbf800000] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    out[0] = sign(x[0]) == 0.0f;
    out[1] = as_uint(sign(x[1]));
    out[2] = as_uint(sign(x[2]));
    out[3] = as_uint(sign(x[3]));
}
