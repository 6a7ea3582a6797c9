/*+++
title = "A binary whose kernel calls a kernel with a struct, a local pointer and byte stores runs"
about = """
The program that compiled offline and failed to link at run time in 2010, without its printf. \
Each byte is multiplied by 3 and raised by 1, and then taken from the right-hand neighbour."""
spec = "OpenCL C: __kernel; OpenCL API: Creating Program Objects"
tags = ["forum-2010", "kernel-call", "binary", "struct"]
requires.opencl = "1.1"
build.via = "binary"

[[launch]]
kernel = "outer"
global = [4]
local = [4]
args = [
  { buffer = "uchar", data = [1, 2, 3, 4], expect = [7, 10, 13, 4] },
  { value = ["uchar", "int"], data = [1, 3] },
  { local = 4 },
]
+++*/
typedef struct {
    uchar lift;
    int gain;
} tone;

kernel void stage(global const uchar *bytes, tone t, local uchar *box) {
    box[get_local_id(0)] = bytes[get_global_id(0)] * t.gain + t.lift;
}

kernel void outer(global uchar *bytes, tone t, local uchar *box) {
    stage(bytes, t, box);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    bytes[get_global_id(0)] = box[(get_local_id(0) + 1) % 4];
}
