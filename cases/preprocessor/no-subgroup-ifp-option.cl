/*+++
title = "A device of OpenCL 2.1 or later accepts -cl-no-subgroup-ifp"
about = "It is a standard option, which has no effect where sub-groups make no independent progress."
spec = "OpenCL API: Optimization Options"
tags = ["options"]
requires.opencl = "2.1"
build.options = "-cl-no-subgroup-ifp"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [3] },
]
+++*/
kernel void k(global int *out) {
    *out = 3;
}
