/*+++
title = "A private struct holding a long16 is aligned to 128 bytes in every work-item"
about = """
A built-in vector type is aligned to its size, also as a member of a private struct that lives \
across a barrier."""
spec = "OpenCL C: Alignment of Types"
tags = ["alignment", "barrier"]
refs = ["https://github.com/pocl/pocl/issues/1238"]

[[launch]]
kernel = "k"
global = [6]
local = [3]
args = [
  { buffer = "int", len = 6, expect = [1, 1, 1, 1, 1, 1] },
]
+++*/
typedef struct { char tag; long16 wide; } item;
kernel void k(global int *out) {
    item it;
    volatile size_t where = (size_t)&it.wide;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1 + where % 128;
}
