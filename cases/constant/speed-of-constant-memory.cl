/*+++
title = "Every work-item sums one table from constant memory"
about = """
One half of a timed pair: compare its kernel time with that of constant/speed-of-global-memory. \
All work-items read the same element at once, which suits a constant cache. The sum is that of 0 \
to 255, plus 256 times the id."""
spec = "OpenCL C: __constant"
tags = ["forum-2010", "timing"]

[[launch]]
kernel = "k"
global = [256]
args = [
  { buffer = "int", len = 256, data = { start = 0 }, access = "read-only" },
  { buffer = "int", len = 256, expect = { start = 32640, step = 256 } },
  { value = "int", data = [256] },
]
repeat = 4
+++*/
kernel void k(constant int *table, global int *out, int count) {
    int me = get_global_id(0), sum = 0;
    for (int i = 0; i < count; i++) sum += table[i] + me;
    out[me] = sum;
}
