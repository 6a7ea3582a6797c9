/*+++
title = "atomic_inc hands each work-item under a guard its own ticket"
about = """
A vectoriser that merges the lanes into one addition must count only the active ones. Ten of 30 \
work-items draw, in any order."""
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics", "vectoriser"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [30]
local = [30]
args = [
  { buffer = "int", data = [0], expect = [10] },
  { buffer = "int", len = 10, expect = [0, 3, 6, 9, 12, 15, 18, 21, 24, 27], any_order = true },
]
+++*/
kernel void k(global int *next, global int *out) {
    int me = get_global_id(0);
    if (me % 3 == 0) out[atomic_inc(next)] = me;
}
