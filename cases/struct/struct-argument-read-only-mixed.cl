/*+++
title = "A struct argument with char, long and float4 members arrives intact between scalars"
about = "Struct members have their natural alignment, and arguments of any size may be mixed."
spec = "OpenCL C: Alignment of Types; OpenCL API: Setting Kernel Arguments"
tags = ["arguments", "alignment"]
refs = ["https://github.com/pocl/pocl/issues/1830"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { value = "char", data = [-1] },
  { value = ["char", "long", "float4"], data = [2, 3, 0, 0, 0, 1] },
  { value = "short", data = [5] },
  { value = "int", data = [0, 0, 6, 0] },
  { buffer = "int", len = 6, expect = [-1, 2, 3, 127, 5, 6] },
]
+++*/
typedef struct { char c; long l; float4 f; } mixed;
kernel void k(char first, mixed m, short mid, int3 v, global int *out) {
    out[0] = first; out[1] = m.c; out[2] = m.l; out[3] = as_int(m.f.w) >> 23; out[4] = mid; out[5] = v.z;
}
