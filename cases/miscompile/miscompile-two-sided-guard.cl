/*+++
title = "A guard with a lower and an upper bound on the local id admits the right work-items"
about = "Both comparisons are on ints that cannot overflow."
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]
refs = ["https://github.com/intel/llvm/issues/7877"]

[[launch]]
kernel = "k"
global = [32]
local = [16]
args = [
  { buffer = "int", len = 32, expect = [0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "int", data = [9] },
]
+++*/
kernel void k(global int *out, int n) {
    int me = get_local_id(0);
    if (n + -3 * (int)get_group_id(0) + -1 * me > 0 && me - 2 >= 0) out[get_global_id(0)] = 1;
}
