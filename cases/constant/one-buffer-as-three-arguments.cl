/*+++
title = "One buffer may be two constant arguments and a global one at once"
about = """
Nothing writes to it, so all three views hold 1, 2, 3. The result takes one digit from each."""
spec = "OpenCL API: Setting Kernel Arguments; OpenCL C: __constant"
tags = ["argument", "alias"]

[buffers]
table = { type = "int", data = [1, 2, 3], access = "read-only" }

[[launch]]
kernel = "k"
global = [1]
args = [
  { use = "table" },
  { use = "table" },
  { use = "table" },
  { buffer = "int", len = 1, expect = [123] },
]
+++*/
kernel void k(constant int *a, constant int *b, global const int *c, global int *out) {
    out[0] = 100 * a[0] + 10 * b[1] + c[2];
}
