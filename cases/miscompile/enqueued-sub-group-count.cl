/*+++
title = "get_enqueued_num_sub_groups equals get_num_sub_groups in a uniform range"
about = "The group has four rows, so a driver that makes a sub-group of each row has more than one."
spec = "OpenCL C: Work-Item Functions"
tags = ["sub-group", "query"]
refs = ["https://github.com/pocl/pocl/pull/2195"]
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
    out[get_global_linear_id()] = get_enqueued_num_sub_groups() == get_num_sub_groups();
}
