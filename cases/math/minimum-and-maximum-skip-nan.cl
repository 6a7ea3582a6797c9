/*+++
title = "fmin, fmax, minmag and maxmag ignore one NaN, and fdim does not"
about = "A plain comparison returns the NaN for one order of the operands."
spec = "OpenCL C: Math Functions; OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [nan, -2] },
  { buffer = "float", len = 8, expect = [-2, -2, -2, -2, -2, -2, nan, nan] },
]
+++*/
kernel void k(global const float *x, global float *out) {
    out[0] = fmin(x[0], x[1]);
    out[1] = fmin(x[1], x[0]);
    out[2] = fmax(x[0], x[1]);
    out[3] = fmax(x[1], x[0]);
    out[4] = minmag(x[0], x[1]);
    out[5] = maxmag(x[1], x[0]);
    out[6] = fdim(x[0], x[1]);
    out[7] = fdim(x[1], x[0]);
}
