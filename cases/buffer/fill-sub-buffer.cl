/*+++
title = "A fill of a sub-buffer starts at its origin"
about = "Two elements are filled, one past the origin. The start of the parent must not change."
spec = "OpenCL API: Filling Buffer Objects"
tags = ["sub-buffer", "offset", "host-steps"]
requires.opencl = "1.2"

[buffers]
whole = { type = "int", len = 2048, data = { start = 0 } }
part = { parent = "whole", offset = 1024, len = 4 }

[[fill]]
buffer = "part"
offset = 1
len = 2
data = [9]

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "part" },
]

[[read]]
buffer = "whole"
expect = [0, 1, 2, 3]

[[read]]
buffer = "whole"
offset = 1024
expect = [-1024, -9, -9, -1027]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
