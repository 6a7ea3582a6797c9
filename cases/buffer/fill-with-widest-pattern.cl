/*+++
title = "A fill repeats a pattern of 128 bytes"
about = """
That is the size of a long16, the largest pattern allowed. The middle two of four items are \
filled, and the kernel takes the last lane of each."""
spec = "OpenCL API: Filling Buffer Objects"
tags = ["offset", "host-steps"]
requires.opencl = "1.2"

[buffers]
wide = { type = "long16", len = 4 }

[[fill]]
buffer = "wide"
offset = 1
len = 2
data = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]

[[launch]]
kernel = "k"
global = [4]
args = [
  { use = "wide" },
  { buffer = "long", len = 4, expect = [0, 16, 16, 0] },
]
+++*/
kernel void k(global const long16 *wide, global long *out) {
    out[get_global_id(0)] = wide[get_global_id(0)].sf;
}
