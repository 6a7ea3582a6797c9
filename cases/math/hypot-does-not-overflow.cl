/*+++
title = "hypot copes with huge and tiny sides, and an infinity beats a NaN"
about = "The squares of the first two pairs are outside the range of float."
spec = "OpenCL C: Math Functions; C99 §F.9.4.3 The hypot functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = ["0x3p100", "0x3p-100", nan], expect = ["0x5p100", "0x5p-100", inf], ulp = 4 },
  { buffer = "float", data = ["0x4p100", "0x4p-100", -inf] },
]
+++*/
kernel void k(global float *x, global const float *y) {
    size_t i = get_global_id(0);
    x[i] = hypot(x[i], y[i]);
}
