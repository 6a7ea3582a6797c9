/*+++
title = "A write of three bytes at an odd offset leaves its neighbours alone"
about = "Transfers need no alignment, though copy engines move whole words."
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["offset", "host-steps"]
requires.opencl = "1.1"

[buffers]
bytes = { type = "uchar", len = 9, data = { start = 0 } }

[[write]]
buffer = "bytes"
offset = 3
data = [30, 40, 50]

[[launch]]
kernel = "k"
global = [9]
args = [
  { use = "bytes" },
]

[[read]]
buffer = "bytes"
offset = 1
expect = [2, 3, 31, 41, 51, 7, 8]
+++*/
kernel void k(global uchar *v) {
    v[get_global_id(0)]++;
}
