/*+++
title = "fmod is exact when the quotient is far beyond a float's precision"
about = "fmod is allowed no error. 2^100 leaves 1 by 3 and 2 by 7."
spec = "OpenCL C: Relative Error as ULPs"
tags = ["accuracy"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = ["0x1p100", "-0x1p100"], expect = [1, -2] },
  { buffer = "float", data = [3, 7] },
]
+++*/
kernel void k(global float *x, global const float *y) {
    size_t i = get_global_id(0);
    x[i] = fmod(x[i], y[i]);
}
