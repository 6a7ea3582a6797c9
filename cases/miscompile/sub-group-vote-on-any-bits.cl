/*+++
title = "sub_group_all treats every non-zero predicate as true"
about = """
Each work-item offers a different single bit, so an AND of the raw values is zero. The answer \
holds for any size of sub-group."""
spec = "OpenCL C: Sub-Group Functions"
tags = ["sub-group"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_subgroups"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768], expect = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
]
+++*/
kernel void k(global int *v) {
    v[get_global_id(0)] = sub_group_all(v[get_global_id(0)]) != 0;
}
