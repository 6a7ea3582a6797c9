/*+++
title = "A reloaded binary runs at any work-group size and offset"
about = """
Drivers for CPUs specialise a kernel for each launch, and a binary has no source to specialise \
from. Each work-item stores 100 times its group's size plus its global id."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: Work-Item Functions"
tags = ["binary"]
requires.opencl = "1.1"
build.via = "binary"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [400, 401, 402, 403] },
]

[[launch]]
kernel = "k"
global = [6]
local = [3]
args = [
  { buffer = "int", len = 6, expect = [300, 301, 302, 303, 304, 305] },
]

[[launch]]
kernel = "k"
global = [2]
local = [1]
offset = [5]
args = [
  { buffer = "int", len = 2, expect = [105, 106] },
]
+++*/
kernel void k(global int *out) {
    out[get_global_id(0) - get_global_offset(0)] = 100 * get_local_size(0) + get_global_id(0);
}
