/*+++
title = "atan2pi gives exact quarters for zeros and infinities"
about = "The specification prescribes these results, with no allowance for rounding."
spec = "OpenCL C: Additional Requirements Beyond C99 TC2"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [5]
args = [
  { buffer = "float", data = [0.0, -0.0, inf, -inf, 3], expect = [1, -1, 0.75, -0.25, 0.5] },
  { buffer = "float", data = [-0.0, -5, -inf, inf, 0] },
]
+++*/
kernel void k(global float *y, global const float *x) {
    size_t i = get_global_id(0);
    y[i] = atan2pi(y[i], x[i]);
}
