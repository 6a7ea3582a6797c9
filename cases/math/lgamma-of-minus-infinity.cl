/*+++
title = "lgamma of either infinity is plus infinity"
about = "lgamma has no bound on its error, but its edge cases are prescribed."
spec = "OpenCL C: Edge Case Behavior; C99 §F.9.5.3 The lgamma functions"
tags = ["edge-case"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [inf, -inf], expect = [inf, inf] },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = lgamma(v[i]);
}
