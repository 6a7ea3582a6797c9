/*+++
title = "Work-item functions return their defaults for a dimension beyond the third"
about = """
Sizes are 1 and ids 0 for any index that is not below get_work_dim. A driver must not index its \
three-element arrays with it."""
spec = "OpenCL C: Work-Item Functions"
tags = ["ids"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [1]
local = [1]
args = [
  { value = "uint", data = [5] },
  { buffer = "int", len = 7, expect = [1, 1, 1, 0, 0, 0, 0] },
]
+++*/
kernel void k(uint d, global int *out) {
    out[0] = get_global_size(d);
    out[1] = get_local_size(d);
    out[2] = get_num_groups(d);
    out[3] = get_global_id(d);
    out[4] = get_local_id(d);
    out[5] = get_group_id(d);
    out[6] = get_global_offset(d);
}
