/*+++
title = "A device with cl_khr_subgroup_ballot has the lane masks"
about = """
The extension is more than sub_group_ballot. The mask of lower lanes has as many bits as the \
caller has lanes below it."""
spec = "OpenCL C: Built-in Sub-Group Ballot Functions"
tags = ["sub-group", "missing-symbol"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups", "cl_khr_subgroup_ballot"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = { repeat = [1] } },
]
+++*/
kernel void k(global int *out) {
    out[get_global_id(0)] = popcount(get_sub_group_lt_mask().x) == get_sub_group_local_id();
}
