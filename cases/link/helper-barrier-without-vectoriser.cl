/*+++
title = "A barrier in another unit works with the driver's vectoriser switched off"
about = """
Users who chase a fault try environment variables first. These select the plain work-item loops \
of PoCL and of Intel's CPU run time, and other drivers ignore them. No setting may change the \
sum of 1 to 4."""
spec = "OpenCL C: Synchronization Functions; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["forum-2010", "units", "barrier", "environment"]
requires.opencl = "1.2"
build.via = "link"
env = { POCL_WORK_GROUP_METHOD = "loops", CL_CONFIG_CPU_VECTORIZER_MODE = "1" }
build.units = ['''
int total(local int *box, int mine) {
    box[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    return box[0] + box[1] + box[2] + box[3];
}
''']

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 3, 4], expect = [10, 10, 10, 10] },
  { local = 16 },
]
+++*/
int total(local int *box, int mine);

kernel void k(global int *v, local int *box) {
    v[get_global_id(0)] = total(box, v[get_global_id(0)]);
}
