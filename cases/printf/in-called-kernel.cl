/*+++
title = "A kernel that another calls with a struct, a local pointer and byte stores may print"
about = """
The whole shape of a program that compiled offline in 2010 and failed to link on the GPU because \
of its printf. Only the first work-item prints."""
spec = "OpenCL C: printf; OpenCL C: __kernel"
tags = ["forum-2010", "binary", "struct"]
requires.opencl = "1.2"
build.via = "binary"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "uchar", data = [1, 2, 3, 4], expect = [13, 10, 7, 4] },
  { value = ["uchar", "int"], data = [1, 3] },
  { local = 4 },
]
stdout = "gain 3 first 4\n"
+++*/
typedef struct {
    uchar lift;
    int gain;
} tone;

kernel void stage(global const uchar *bytes, tone t, local uchar *box) {
    size_t me = get_local_id(0);
    box[me] = bytes[me] * t.gain + t.lift;
    if (me == 0) printf("gain %d first %d\n", t.gain, box[0]);
}

kernel void k(global uchar *bytes, tone t, local uchar *box) {
    stage(bytes, t, box);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    bytes[get_local_id(0)] = box[3 - get_local_id(0)];
}
