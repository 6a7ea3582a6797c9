/*+++
title = "work_group_broadcast takes the value of the work-item at (x, y)"
about = "The group is 3 by 2, and the work-item at (2, 1) holds 12."
spec = "OpenCL C: Work-group Collective Functions"
tags = ["collective"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_work_group_collective_functions"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [3, 2]
local = [3, 2]
args = [
  { buffer = "int", len = 6, expect = [12, 12, 12, 12, 12, 12] },
]
+++*/
kernel void k(global int *out) {
    int mine = 10 * get_local_id(1) + get_local_id(0);
    out[get_local_linear_id()] = work_group_broadcast(mine, 2, 1);
}
