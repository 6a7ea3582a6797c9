/*+++
title = "Adding a literal zero to -0 gives +0"
about = "Only -cl-no-signed-zeros lets a compiler replace x + 0 with x."
spec = "OpenCL API: Optimization Options; OpenCL C: Relative Error as ULPs"
tags = ["optimiser", "signed-zero"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", data = [-0.0] },
  { buffer = "uint", data = [7], expect = [0] },
]
+++*/
kernel void k(global const float *x, global uint *out) {
    size_t i = get_global_id(0);
    out[i] = as_uint(x[i] + 0.0f);
}
