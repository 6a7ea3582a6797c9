/*+++
title = "Each sub-group may call sub_group_reduce_add a different number of times"
about = "All work-items of a sub-group must reach the call, but not all of the work-group."
spec = "OpenCL C: Sub-Group Functions"
tags = ["sub-group", "loop"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups"]

[[launch]]
kernel = "k"
global = [8, 4]
local = [8, 4]
args = [
  { buffer = "int", len = 32, expect = { repeat = [1] } },
]
+++*/
kernel void k(global int *out) {
    uint rounds = get_sub_group_id() + 1, sum = 0;
    for (uint i = 0; i < rounds; i++) sum += sub_group_reduce_add(1u);
    out[get_global_linear_id()] = sum == rounds * get_sub_group_size();
}
