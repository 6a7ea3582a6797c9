/*+++
title = "sub_group_ballot_bit_count takes a value that is the same in all work-items"
about = """
The value need not come from a ballot. Only the bit of lane 0 is set, so the count is 1 at any \
sub-group size."""
spec = "OpenCL C: Built-in Sub-Group Ballot Functions"
tags = ["sub-group", "vectoriser"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups", "cl_khr_subgroup_ballot"]

[[launch]]
kernel = "k"
global = [32]
local = [32]
args = [
  { buffer = "int", len = 32, expect = { repeat = [1] } },
  { value = "uint", data = [1] },
]
+++*/
kernel void k(global int *out, uint bits) {
    out[get_global_id(0)] = sub_group_ballot_bit_count((uint4)(bits, 0, 0, 0));
}
