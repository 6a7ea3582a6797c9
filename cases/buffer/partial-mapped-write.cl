/*+++
title = "A mapped write to part of a buffer keeps what a kernel wrote around it"
about = """
Unmapping must send back the mapped region only. The buffer is in memory that the driver \
allocated for the host."""
spec = "OpenCL API: Mapping Buffer Objects"
tags = ["map", "offset", "host-steps"]

[buffers]
values = { type = "int", data = [1, 2, 3, 4, 5, 6], host = "alloc" }

[[launch]]
kernel = "k"
global = [6]
args = [
  { use = "values" },
]

[[write]]
buffer = "values"
offset = 2
data = [30, 40]
map = true

[[launch]]
kernel = "k"
global = [6]
args = [
  { use = "values" },
]

[[read]]
buffer = "values"
expect = [1, 2, -30, -40, 5, 6]
map = true
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] *= -1;
}
