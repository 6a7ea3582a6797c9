/*+++
title = "A helper from another unit may use ids, a barrier and printf"
about = """
Built-in functions work in any function of a linked program. The four work-items swap their \
values end for end, and only the third prints."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; OpenCL C: Synchronization Functions"
tags = ["units", "barrier", "printf"]
refs = ["https://github.com/pocl/pocl/issues/668"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
int mirror(local int *box, int v) {
    size_t me = get_local_id(0);
    box[me] = v;
    if (me == 2) printf("v %d\n", v);
    barrier(CLK_LOCAL_MEM_FENCE);
    return box[3 - me];
}
''']

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [30, 20, 10, 0] },
]
stdout = "v 20\n"
+++*/
int mirror(local int *box, int v);

kernel void k(global int *out) {
    local int box[4];
    out[get_global_id(0)] = mirror(box, 10 * get_global_id(0));
}
