/*+++
title = "powr is NaN where pow is 1, and pown of anything to 0 is 1"
about = "powr is defined through a logarithm, so a negative base, 0^0 and 1^inf have no value."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [-2, 0, 1, inf, nan] },
  { buffer = "float", len = 5, expect = [nan, nan, nan, 1, nan] },
]
+++*/
kernel void k(global const float *x, global float *out) {
    out[0] = powr(x[0], -x[0]);
    out[1] = powr(x[1], x[1]);
    out[2] = powr(x[2], x[3]);
    out[3] = pown(x[4], (int)x[1]);
    out[4] = rootn(x[0], 2);
}
