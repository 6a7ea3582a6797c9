/*+++
title = "A SPIR-V kernel receives a struct by value, with a copy for each work-item"
about = """
The struct is a pointer with the ByVal attribute, so one work-item's change is not seen by the \
next. No reference driver passes: those that take SPIR-V share one copy in a group. The module \
is the source below, compiled by Clang 15 for spir64 and translated to SPIR-V 1.0 by llvm-spirv."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Setting Kernel Arguments"
tags = ["spirv", "struct"]
requires.limits = { address_bits = 64 }
build.via = "spirv"
build.spirv = { file = "spirv-struct-argument.spv" }

[[launch]]
kernel = "k"
global = [3]
local = [3]
args = [
  { buffer = "int", len = 3, expect = [106, 106, 106] },
  { value = "int", data = [1, 2, 3] },
]
+++*/
typedef struct {
    int a[3];
} triple;

kernel void k(global int *out, triple t) {
    size_t i = get_global_id(0);
    t.a[i] += 100;
    out[i] = t.a[0] + t.a[1] + t.a[2];
}
