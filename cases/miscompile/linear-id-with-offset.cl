/*+++
title = "get_global_linear_id leaves the global offset out"
about = "The range is 2 by 3 from (5, 7), and the linear ids still run from 0 to 5."
spec = "OpenCL C: Work-Item Functions"
tags = ["ids", "offset"]
requires.opencl = "3.0"
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [2, 3]
local = [1, 3]
args = [
  { buffer = "int", len = 6, expect = [0, 1, 2, 3, 4, 5] },
]
offset = [5, 7]
+++*/
kernel void k(global int *out) {
    out[(get_global_id(1) - 7) * 2 + get_global_id(0) - 5] = get_global_linear_id();
}
