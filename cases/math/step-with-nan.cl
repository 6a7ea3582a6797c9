/*+++
title = "step gives 1 when either argument is NaN"
about = """
step is 0 only if x < edge, which is false for a NaN. Testing x >= edge instead gives 0. The group \
is large enough for a driver's vector code."""
spec = "OpenCL C: Common Functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [48]
local = [48]
args = [
  { buffer = "float", len = 48, data = [1, nan, 1] },
  { buffer = "float", len = 48, data = [nan, 1, 0], expect = { repeat = [1, 1, 0] } },
]
+++*/
kernel void k(global const float *edge, global float *v) {
    size_t i = get_global_id(0);
    v[i] = step(edge[i], v[i]);
}
