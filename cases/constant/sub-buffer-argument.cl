/*+++
title = "A constant argument that is a sub-buffer starts at its origin"
about = "Element n of the parent holds n, and the sub-buffer starts at element 1024."
spec = "OpenCL API: Creating Buffer Objects; OpenCL C: __constant"
tags = ["argument", "sub-buffer"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 2048, data = { start = 0 } }
part = { parent = "whole", offset = 1024, len = 4 }

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "part" },
  { buffer = "int", len = 4, expect = [1024, 1025, 1026, 1027] },
]
+++*/
kernel void k(constant int *part, global int *out) {
    out[get_global_id(0)] = part[get_global_id(0)];
}
