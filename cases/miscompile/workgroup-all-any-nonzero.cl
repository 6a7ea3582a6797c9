/*+++
title = "work_group_all treats every non-zero predicate as true"
about = """
work_group_all is non-zero when the predicate is non-zero in all work-items, whatever its bits."""
spec = "OpenCL C: Work-group Collective Functions"
tags = ["collective"]
refs = ["https://github.com/pocl/pocl/commit/672c074440547f20e5267ecb24f6336fdc238d24"]
requires.extensions = ["__opencl_c_work_group_collective_functions"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"

[[launch]]
kernel = "k"
global = [12]
local = [4]
args = [
  { buffer = "int", data = [1, 2, 4, 8, 0, 2, 0, 0, 0, 0, 0, 0] },
  { buffer = "int", len = 12, expect = [11, 11, 11, 11, 1, 1, 1, 1, 0, 0, 0, 0] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    int p = in[get_global_id(0)];
    out[get_global_id(0)] = 10 * (work_group_all(p) != 0) + (work_group_any(p) != 0);
}
