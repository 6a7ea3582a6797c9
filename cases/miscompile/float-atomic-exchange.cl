/*+++
title = "atomic_xchg swaps a float in global and in local memory"
about = "It is the only legacy atomic that takes a float, and it moves the bits unconverted."
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { buffer = "float", data = [1.5, 0, 0], expect = [-2.25, 3.5, 1.5] },
]
+++*/
kernel void k(global float *v) {
    local float cell;
    cell = 3.5f;
    v[1] = atomic_xchg(&cell, atomic_xchg(v, -2.25f));
    v[2] = atomic_xchg(&cell, 0.0f);
}
