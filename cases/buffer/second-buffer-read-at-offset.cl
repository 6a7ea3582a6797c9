/*+++
title = "The second of two output buffers is read at a non-zero offset"
about = """
In 2010 this read restarted a display driver. The offset is not a multiple of any page or vector \
size."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["forum-2010", "offset"]

[[launch]]
kernel = "k"
global = [256]
args = [
  { buffer = "int", len = 256, expect = [0, 1, 2] },
  { buffer = "int", len = 256, read_offset = 101, expect = [1101, 1102, 1103] },
]
+++*/
kernel void k(global int *first, global int *second) {
    size_t i = get_global_id(0);
    first[i] = i;
    second[i] = 1000 + i;
}
