/*+++
title = "work_group_broadcast hands out a half"
about = """
With cl_khr_fp16 the collective functions take half. No reference driver passes: Intel's is the \
only one with both, and its compiler crashes."""
spec = "OpenCL C: Work-group Collective Functions"
tags = ["collective", "half"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_work_group_collective_functions", "cl_khr_fp16"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "half", data = [1, 2, 3, 4], expect = [2, 2, 2, 2] },
]
+++*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half *v) {
    size_t i = get_global_id(0);
    v[i] = work_group_broadcast(v[i], 1);
}
