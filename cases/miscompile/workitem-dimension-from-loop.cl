/*+++
title = "Work-item functions take a dimension that is only known at run time"
about = "The dimension index is an ordinary argument, and need not be a constant."
spec = "OpenCL C: Work-Item Functions"
tags = ["ids"]
refs = ["https://github.com/pocl/pocl/commit/0ab3d0c09179046434bc80c972b200b1791b1cf4"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [4, 4]
local = [2, 2]
offset = [3, 5]
args = [
  { buffer = "int", len = 16, expect = [0, 1, 10, 11, 100, 101, 110, 111, 1000, 1001, 1010, 1011, 1100, 1101, 1110, 1111] },
]
+++*/
kernel void k(global int *out) {
    size_t at = 0, code = 0;
    for (uint d = get_work_dim(); d-- > 0;) {
        at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
        code = code * 100 + get_group_id(d) * 10 + get_local_id(d);
    }
    out[at] = code;
}
