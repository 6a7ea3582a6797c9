/*+++
title = "A constant argument of 64 KiB is readable to its last element"
about = """
64 KiB is the least that a device of the full profile must offer. The kernel has no other \
constant data, and element n holds n."""
spec = "OpenCL API: Querying Devices; OpenCL C: __constant"
tags = ["argument", "limit"]
requires.limits = { max_constant_buffer_size = 65536 }

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 16384, data = { start = 0 }, access = "read-only" },
  { buffer = "int", data = [0, 4096, 8192, 16383], expect = [0, 4096, 8192, 16383] },
  { buffer = "int", len = 4, expect = [1, 4097, 8193, 16384] },
]
+++*/
kernel void k(constant int *table, global const int *at, global int *out) {
    size_t i = get_global_id(0);
    out[i] = table[at[i]] + 1;
}
