/*+++
title = "A guard written as limit minus local id admits the right work-items"
about = "The test n - id >= 0 on ints is true exactly for ids up to n."
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]
refs = ["https://github.com/intel/llvm/issues/2038"]

[[launch]]
kernel = "k"
global = [32]
local = [16]
args = [
  { buffer = "int", len = 32, expect = [7, 7, 7, 7, 7, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 7, 7, 7, 7, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "int", data = [5] },
]
+++*/
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void k(global int *out, int last) {
    int me = get_local_id(0), group = get_group_id(0);
    if (-1 * me + last >= 0) out[group * 16 + me] = 7;
}
