/*+++
title = "An exclusive sub-group scan of ones gives the lane number"
about = "sub_group_scan_exclusive_add sums the values of the lanes below the caller."
spec = "OpenCL C: Sub-Group Functions"
tags = ["sub-group"]
refs = ["https://github.com/pocl/pocl/commit/42da27779fcae26e76dcc05520412f14b7c7c893"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups"]

[[launch]]
kernel = "k"
global = [24]
local = [12]
args = [
  { buffer = "int", len = 24, expect = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4] },
]
+++*/
kernel void k(global int *out) {
    int below = sub_group_scan_exclusive_add(1);
    int all = sub_group_reduce_add(1);
    out[get_global_id(0)] = 1 + (below == get_sub_group_local_id()) + 2 * (all == get_sub_group_size());
}
