/*+++
title = "Loop bounds chosen by ?: on the ids fill an array"
about = """
Each work-item under the guard fills its own range of the array; the ranges do not overlap."""
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]
refs = ["https://github.com/intel/llvm/issues/7877"]

[[launch]]
kernel = "k"
global = [8]
local = [4]
args = [
  { buffer = "int", len = 16, expect = [50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 0, 0] },
]
+++*/
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *restrict out) {
    int me = get_local_id(0), grp = get_group_id(0);
    if (4 - 4 * grp - me >= 0) {
        int from = (grp == 0 && me == 0) ? 0 : 3 * me - 2 + 12 * grp;
        int to = (grp == 1 && me == 0) ? 13 : 3 * me;
        for (int j = from; j <= to; j++) out[j] = j + 50;
    }
}
