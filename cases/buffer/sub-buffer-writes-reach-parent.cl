/*+++
title = "A kernel's writes to a sub-buffer show in its parent, and only there"
about = "The sub-buffer is elements 1024 to 1027 of the parent."
spec = "OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 2048, data = { start = 0 } }
part = { parent = "whole", offset = 1024, len = 4 }

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "part" },
]

[[read]]
buffer = "whole"
offset = 1023
expect = [1023, -1024, -1025, -1026, -1027, 1028]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
