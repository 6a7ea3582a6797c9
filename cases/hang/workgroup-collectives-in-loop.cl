/*+++
title = "Work-group reduce, scan and broadcast work inside a loop"
about = "Work-group functions may be used in a loop that all work-items run alike."
spec = "OpenCL C: Work-group Collective Functions"
tags = ["collective", "loop"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_work_group_collective_functions"]

[[launch]]
kernel = "k"
global = [20]
local = [10]
args = [
  { buffer = "int", len = 20, expect = [30, 31, 32, 34, 34, 37, 40, 40, 42, 43, 30, 31, 32, 34, 34, 37, 40, 40, 42, 43] },
  { value = "int", data = [2] },
]
+++*/
kernel void k(global int *out, int rounds) {
    int v = get_local_id(0);
    for (int r = 0; r < rounds; r++)
        v = work_group_scan_exclusive_add(v & 3) + work_group_reduce_max(v) + work_group_broadcast(v, r);
    out[get_global_id(0)] = v;
}
