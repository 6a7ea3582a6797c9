/*+++
title = "Mapping a sub-buffer at an offset adds both offsets"
about = """
The parent lives in memory that the host supplied, where a map is only pointer arithmetic."""
spec = "OpenCL API: Mapping Buffer Objects; OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer", "map", "offset"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 2048, data = { start = 0 }, host = "use" }
part = { parent = "whole", offset = 1024, len = 8 }

[[write]]
buffer = "part"
offset = 2
data = [5]
map = true

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "part" },
]

[[read]]
buffer = "part"
offset = 1
expect = [-1025, -5, -1027, 1028]
map = true

[[read]]
buffer = "whole"
offset = 1026
expect = [-5]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
