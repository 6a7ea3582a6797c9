/*+++
title = "sub_group_non_uniform_all_equal is false for NaNs"
about = """
Floats are compared by an ordered test, and not by their bits. A sub-group of one has nothing to \
compare, and passes."""
spec = "OpenCL C: Built-in Sub-Group Non-Uniform Vote Functions"
tags = ["sub-group", "float"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups", "cl_khr_subgroup_non_uniform_vote"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "float", len = 32, data = [nan] },
  { buffer = "int", len = 32, expect = { repeat = [1] } },
]
+++*/
kernel void k(global const float *x, global int *out) {
    size_t i = get_global_id(0);
    out[i] = !sub_group_non_uniform_all_equal(x[i]) || get_sub_group_size() == 1;
}
