/*+++
title = "A sub-buffer that was already used shows later writes to its parent"
about = """
A driver that tracks the two apart serves a stale copy. The parent is changed by the host and \
then by a kernel."""
spec = "OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer", "host-steps"]
requires.opencl = "1.1"

[buffers]
whole = { type = "int", len = 1028, data = { start = 0 } }
part = { parent = "whole", offset = 1024, len = 4 }

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "part" },
]

[[write]]
buffer = "whole"
offset = 1025
data = [7]

[[read]]
buffer = "part"
expect = [-1024, 7, -1026, -1027]

[[launch]]
kernel = "k"
global = [1028]
args = [
  { use = "whole" },
]

[[read]]
buffer = "part"
offset = 1
expect = [-7, 1026, 1027]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
