/*+++
title = "A kernel with all three standard attributes reads a constant argument from its binary"
about = """
The two hints change nothing, and the required size is the one used. Each work-item adds 10 \
times its group's width to its element."""
spec = "OpenCL C: Optional Attribute Qualifiers; OpenCL API: Creating Program Objects"
tags = ["attribute", "binary", "argument"]
build.via = "binary"

[[launch]]
kernel = "k"
global = [2, 2]
local = [2, 2]
args = [
  { buffer = "int", data = [1, 2, 3, 4] },
  { buffer = "int", len = 4, expect = [21, 22, 23, 24] },
]
+++*/
kernel __attribute__((reqd_work_group_size(2, 2, 1)))
__attribute__((work_group_size_hint(2, 2, 1)))
__attribute__((vec_type_hint(uchar16)))
void k(constant int *in, global int *out) {
    size_t i = 2 * get_global_id(1) + get_global_id(0);
    out[i] = in[i] + 10 * get_local_size(0);
}
