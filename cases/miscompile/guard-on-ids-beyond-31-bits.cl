/*+++
title = "An id of 2^31 or more keeps its value, and is negative as an int"
about = """
The offset puts the range across 2^31, where a compiler that assumes small ids goes wrong. \
as_int makes the narrowing well defined."""
spec = "OpenCL C: Work-Item Functions; OpenCL API: Executing Kernels"
tags = ["guard", "ids", "offset"]
requires.opencl = "1.1"
requires.limits = { address_bits = 64 }

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1] },
  { value = "int", data = [0] },
]
offset = [2147483640]
+++*/
kernel void k(global int *out, int limit) {
    if (as_int((uint)get_global_id(0)) < limit) out[get_local_id(0)] = 1;
}
