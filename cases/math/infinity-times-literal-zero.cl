/*+++
title = "An infinity or a NaN times a literal zero is NaN"
about = "Without a relaxed maths option, a compiler may not replace x * 0 with 0."
spec = "OpenCL C: INF, NaN and Denormalized Numbers; OpenCL C: Relative Error as ULPs"
tags = ["optimiser", "edge-case"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "float", data = [inf, nan, 3], expect = [nan, nan, 0] },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = v[i] * 0.0f;
}
