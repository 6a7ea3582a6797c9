/*+++
title = "ceil, trunc, round and rint of a small negative number give -0"
about = "The specification prescribes the sign, so the bits are compared."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [-0.25] },
  { buffer = "uint", len = 4, expect = [0x80000000, 0x80000000, 0x80000000, 0x80000000] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    out[0] = as_uint(ceil(x[0]));
    out[1] = as_uint(trunc(x[0]));
    out[2] = as_uint(round(x[0]));
    out[3] = as_uint(rint(x[0]));
}
