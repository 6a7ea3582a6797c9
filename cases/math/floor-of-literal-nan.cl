/*+++
title = "floor of the constant NAN is stored as NaN among other constants"
about = """
The compiler evaluates the library's code during the build. If that takes the result for \
undefined, the store is dropped."""
spec = "OpenCL C: Edge Case Behavior; C99 §F.9 Mathematics"
tags = ["edge-case", "optimiser"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [7, 7, 7, 7], expect = [1, nan, 2, -1] },
]
+++*/
kernel void k(global float *out) {
    out[0] = floor(1.5f);
    out[1] = floor(NAN);
    out[2] = floor(2.5f);
    out[3] = floor(-0.5f);
}
