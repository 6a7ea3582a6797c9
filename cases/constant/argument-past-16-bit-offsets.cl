/*+++
title = "A device that offers 128 KiB of constant memory reads beyond the first 64 KiB"
about = """
Hardware constant buffers often have 16-bit offsets, which wrap here. Element n holds n."""
spec = "OpenCL API: Querying Devices; OpenCL C: __constant"
tags = ["argument", "limit"]
requires.limits = { max_constant_buffer_size = 131072 }

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 32768, data = { start = 0 }, access = "read-only" },
  { buffer = "int", len = 2, expect = [16384, 32767] },
]
+++*/
kernel void k(constant int *table, global int *out) {
    size_t i = get_global_id(0);
    out[i] = table[16384 + 16383 * i];
}
