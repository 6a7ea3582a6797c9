/*+++
title = "tgamma of a zero is the infinity of the same sign"
about = "The pole at zero is the one whose sign is prescribed."
spec = "OpenCL C: Edge Case Behavior; C99 §F.9.5.4 The tgamma functions"
tags = ["edge-case", "signed-zero"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "float", data = [0.0, -0.0], expect = [inf, -inf] },
]
+++*/
kernel void k(global float *v) {
    size_t i = get_global_id(0);
    v[i] = tgamma(v[i]);
}
