/*+++
title = "A kernel that comes from a library can be launched"
about = """
The executable holds everything in the objects and libraries given to the linker, with the \
description of each kernel's arguments. The kernel adds 5 to each element through local memory."""
spec = "OpenCL API: Library Linking Options; OpenCL API: Creating Kernel Objects"
tags = ["library"]
requires.opencl = "1.2"
build.via = "link"
build.library = ['''
kernel void raise(global int *v, local int *box, short by) {
    size_t me = get_local_id(0);
    box[me] = v[me] + by;
    barrier(CLK_LOCAL_MEM_FENCE);
    v[me] = box[1 - me];
}
''']

[[launch]]
kernel = "raise"
global = [2]
local = [2]
args = [
  { buffer = "int", data = [1, 2], expect = [7, 6] },
  { local = 8 },
  { value = "short", data = [5] },
]
+++*/
kernel void unrelated(global float *out) {
    out[0] = 1.0f;
}
