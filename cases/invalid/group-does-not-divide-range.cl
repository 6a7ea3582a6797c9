/*+++
title = "A group size that does not divide the range is refused in OpenCL C 1.2"
about = """
Uneven groups need OpenCL C 2.0 or later. The buffer has room for a range that was rounded up."""
spec = "OpenCL API: Executing Kernels"
tags = ["launch"]
requires.opencl = "1.2"
build.options = "-cl-std=CL1.2"

[expect]
phase = "launch"
errors = ["CL_INVALID_WORK_GROUP_SIZE"]

[[launch]]
kernel = "k"
global = [6]
local = [4]
args = [
  { buffer = "int", len = 8 },
]
+++*/
kernel void k(global int *out) {
    out[get_global_id(0)] = 1;
}
