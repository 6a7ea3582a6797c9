/*+++
title = "sub_group_ballot in a branch counts only the work-items that take it"
about = """
Not all work-items need reach a ballot. The odd lanes vote, so the caller's bit is set and no even \
one is."""
spec = "OpenCL C: Built-in Sub-Group Ballot Functions"
tags = ["sub-group", "branch"]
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
    uint lane = get_sub_group_local_id();
    int right = 1;
    if (lane % 2) {
        uint votes = sub_group_ballot(1).x;
        right = (votes & 0x55555555) == 0 && (votes >> lane & 1);
    }
    out[get_global_id(0)] = right;
}
