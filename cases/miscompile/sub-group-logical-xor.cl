/*+++
title = "A logical xor over a sub-group treats every non-zero predicate as true"
about = "Each lane has another non-zero predicate, so the result is true only for an odd number of lanes."
spec = "OpenCL C: Built-in Sub-Group Non-Uniform Scan and Reduction Functions"
tags = ["sub-group"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups", "cl_khr_subgroup_non_uniform_arithmetic"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "int", len = 32, expect = { repeat = [1] } },
]
+++*/
kernel void k(global int *out) {
    int odd = sub_group_non_uniform_reduce_logical_xor(get_sub_group_local_id() + 1) != 0;
    out[get_global_id(0)] = odd == get_sub_group_size() % 2;
}
