/*+++
title = "Work-items that draw tasks from an atomic counter do each task once"
about = """
No work-item waits for another: one alone could finish the 100 tasks. Each of the 32 draws one \
ticket too many."""
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics", "loop"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [32]
local = [8]
args = [
  { buffer = "int", data = [0], expect = [132] },
  { buffer = "int", len = 100, expect = { start = 1 } },
  { value = "int", data = [100] },
]
+++*/
kernel void k(global int *next, global int *done, int tasks) {
    for (int t = atomic_inc(next); t < tasks; t = atomic_inc(next)) done[t] += t + 1;
}
