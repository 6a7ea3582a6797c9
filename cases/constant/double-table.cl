/*+++
title = "A constant table of doubles keeps all 53 bits and the full range"
about = """
None of these values survives a detour through float. The table follows a lone char, so it also \
needs padding."""
spec = "OpenCL C: Initialization; OpenCL C: Alignment of Types"
tags = ["table", "double"]
requires.extensions = ["cl_khr_fp64"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "double", len = 3, expect = ["0x1.0000000000001p0", 1e+300, 0.1] },
  { buffer = "int", len = 3, expect = [1, 2, 3] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

constant char tags[3] = {1, 2, 3};
constant double values[3] = {0x1.0000000000001p0, 1e300, 0.1};

kernel void k(global double *out, global int *tag) {
    size_t i = get_global_id(0);
    out[i] = values[i];
    tag[i] = tags[i];
}
