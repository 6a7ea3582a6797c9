/*+++
title = "A reloaded binary still refuses a work-group size other than the required one"
about = """
reqd_work_group_size is part of the kernel, and code compiled for it may be wrong at any other \
size. The launch must return CL_INVALID_WORK_GROUP_SIZE."""
spec = "OpenCL API: Executing Kernels; OpenCL C: Optional Attribute Qualifiers"
tags = ["binary", "attribute"]
build.via = "binary"

[expect]
phase = "launch"
errors = ["CL_INVALID_WORK_GROUP_SIZE"]

[[launch]]
kernel = "k"
global = [2]
local = [1]
args = [
  { buffer = "int", len = 2 },
]
+++*/
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *out) {
    out[get_global_id(0)] = get_local_size(0);
}
