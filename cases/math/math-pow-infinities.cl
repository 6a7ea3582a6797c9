/*+++
title = "pow of minus infinity to plus infinity is plus infinity"
about = """
C99 Annex F, which OpenCL adopts, gives pow(x, +inf) = +inf for |x| > 1 and pow(x, -inf) = +0."""
spec = "OpenCL C: Edge Case Behavior; C99 §F.9.4.4 The pow functions"
tags = ["edge-case"]
refs = ["https://github.com/pocl/pocl/issues/2103"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "float", data = [-inf, -inf, -2.0, -1.0] },
  { buffer = "float", data = [inf, -inf, inf, inf] },
  { buffer = "float", len = 4, expect = [inf, 0.0, inf, 1.0] },
]
+++*/
kernel void k(global const float *x, global const float *y, global float *out) {
    size_t i = get_global_id(0);
    out[i] = pow(x[i], y[i]);
}
