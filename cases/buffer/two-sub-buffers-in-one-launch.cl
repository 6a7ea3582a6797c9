/*+++
title = "Two sub-buffers of one parent are the input and output of a kernel"
about = "They do not overlap, so one may be written while the other is read."
spec = "OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 3072, data = { start = 0 } }
source = { parent = "whole", offset = 2048, len = 4 }
target = { parent = "whole", offset = 1024, len = 4 }

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "source" },
  { use = "target" },
]

[[read]]
buffer = "whole"
offset = 1024
expect = [2048, 2049, 2050, 2051, 1028]
+++*/
kernel void k(global const int *from, global int *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
