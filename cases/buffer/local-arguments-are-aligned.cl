/*+++
title = "A local argument is aligned for its type after one of three bytes"
about = "A driver that packs local arguments end to end misaligns the vector."
spec = "OpenCL C: Alignment of Types; OpenCL API: Setting Kernel Arguments"
tags = ["local-memory", "alignment"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { local = 3 },
  { local = 128 },
  { buffer = "int", len = 2, expect = [0, 12] },
]
+++*/
kernel void k(local char *bytes, local int16 *wide, global int *out) {
    volatile uintptr_t address = (uintptr_t)wide;
    bytes[2] = 5;
    wide[1] = (int16)(7);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = address % 64;
    out[1] = bytes[2] + wide[1].sf;
}
