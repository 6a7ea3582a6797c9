/*+++
title = "Kernels from two units keep their own local arrays of one name"
about = """
Each local array belongs to its kernel, whatever the linker calls it. Both kernels rotate four \
values, in opposite directions and in different types."""
spec = "OpenCL C: __local; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["units", "local-memory"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
kernel void right(global int *v) {
    local char box[4];
    size_t me = get_local_id(0);
    box[me] = v[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    v[me] = box[(me + 3) % 4];
}
''']

[[launch]]
kernel = "left"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4], expect = [2, 3, 4, 1] },
]

[[launch]]
kernel = "right"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4], expect = [4, 1, 2, 3] },
]
+++*/
kernel void left(global int *v) {
    local int box[4];
    size_t me = get_local_id(0);
    box[me] = v[me];
    barrier(CLK_LOCAL_MEM_FENCE);
    v[me] = box[(me + 1) % 4];
}
