/*+++
title = "A store through one argument is seen through another that is the same buffer"
about = "Without restrict, pointer arguments may alias, so the second load cannot reuse the first."
spec = "OpenCL API: Setting Kernel Arguments; C99 §6.7.3.1 Formal definition of restrict"
tags = ["alias"]

[buffers]
values = { type = "int", data = [1, 2, 3, 4] }

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "values" },
  { use = "values" },
  { buffer = "int", len = 4, expect = [101, 202, 303, 404] },
]
+++*/
kernel void k(global const int *a, global int *b, global int *out) {
    size_t i = get_global_id(0);
    int before = a[i];
    b[i] = 100 * before;
    out[i] = before + a[i];
}
