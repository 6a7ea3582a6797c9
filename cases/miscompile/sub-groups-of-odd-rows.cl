/*+++
title = "Only the last sub-group of a 2-D group may be smaller than the others"
about = """
The rows have 67 work-items. A driver that splits each row by itself leaves a short sub-group in \
the middle."""
spec = "OpenCL API: Mapping Work-items Onto an ND-range"
tags = ["sub-group", "query"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups"]

[[launch]]
kernel = "k"
global = [67, 2]
local = [67, 2]
args = [
  { buffer = "int", len = 134, expect = { repeat = [1] } },
]
+++*/
kernel void k(global int *out) {
    local uint first;
    if (get_sub_group_id() == 0 && get_sub_group_local_id() == 0) first = get_sub_group_size();
    barrier(CLK_LOCAL_MEM_FENCE);
    int last = get_sub_group_id() == get_num_sub_groups() - 1;
    out[get_global_linear_id()] = last || get_sub_group_size() == first;
}
