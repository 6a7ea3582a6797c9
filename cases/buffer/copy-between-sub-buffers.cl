/*+++
title = "A copy between sub-buffers counts each offset from its own origin"
about = "The two regions share a parent and do not overlap."
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["sub-buffer", "offset", "host-steps"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 3072, data = { start = 0 } }
source = { parent = "whole", offset = 2048, len = 8 }
target = { parent = "whole", offset = 1024, len = 8 }

[[copy]]
from = "source"
from_offset = 3
to = "target"
to_offset = 1
len = 2

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "target" },
]

[[read]]
buffer = "whole"
offset = 1024
expect = [-1024, -2051, -2052, -1027, 1028]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
