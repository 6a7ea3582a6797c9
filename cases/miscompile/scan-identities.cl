/*+++
title = "An exclusive work-group scan starts from the identity of its operation"
about = "The first work-item gets the largest int for min and the lowest for max."
spec = "OpenCL C: Work-group Collective Functions"
tags = ["collective"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_work_group_collective_functions"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", data = [-5, -9, -2, -7] },
  { buffer = "int2", len = 4, expect = [2147483647, -2147483648, -5, -5, -9, -5, -9, -2] },
]
+++*/
kernel void k(global const int *in, global int2 *out) {
    size_t i = get_global_id(0);
    int least = work_group_scan_exclusive_min(in[i]);
    int most = work_group_scan_exclusive_max(in[i]);
    out[i] = (int2)(least, most);
}
