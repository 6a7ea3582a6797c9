/*+++
title = "Atomics inside two loops with run-time bounds all count"
about = "atomic_add is atomic whatever loops surround it."
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics", "loop"]
refs = ["https://github.com/aurelienpierreeng/ansel/pull/842"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [9]
args = [
  { buffer = "int", data = [0, 1, 2, 0, 1, 2, 0, 1, 2] },
  { buffer = "int", len = 25, expect = [3, 3, 3, 3, 3, 3, 6, 6, 6, 3, 3, 6, 9, 6, 3, 3, 6, 6, 6, 3, 3, 3, 3, 3, 3] },
]
+++*/
kernel void k(global const int *radius, global int *grid) {
    int r = radius[get_global_id(0)];
    for (int y = -r; y <= r; y++)
        for (int x = -r; x <= r; x++) atomic_add(grid + (y + 2) * 5 + x + 2, 1);
}
