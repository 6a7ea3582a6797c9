/*+++
title = "sub_group_shuffle is right in a loop that only some work-groups enter"
about = """
Intel's GPU compiler was reported to get a shuffle wrong when not all work-groups run it. This has \
that shape, and is not known to trigger it."""
spec = "OpenCL C: Built-in Sub-Group General Purpose Shuffle Functions"
tags = ["sub-group", "loop"]
refs = ["https://github.com/intel/intel-graphics-compiler/issues/396"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups", "cl_khr_subgroup_shuffle"]

[[launch]]
kernel = "k"
global = [128]
local = [32]
args = [
  { buffer = "int", len = 128, expect = { repeat = [1] } },
  { value = "uint", data = [3] },
]
+++*/
kernel void k(global int *out, uint tiles) {
    uint lane = get_sub_group_local_id();
    uint next = (lane + 1) % get_sub_group_size();
    int right = 1;
    for (uint tile = get_group_id(0); tile < tiles; tile += get_num_groups(0))
        right &= sub_group_shuffle((float)(tile + lane), next) == tile + next;
    out[get_global_id(0)] = right;
}
