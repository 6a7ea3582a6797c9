/*+++
title = "A guard of id <= n admits every work-item when n is the largest int"
about = """
A vectoriser that turns it into a loop bound of n + 1 overflows. A negative bound admits none."""
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1] },
  { value = "int", data = [2147483647] },
]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", len = 16, expect = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "int", data = [-2] },
]
+++*/
kernel void k(global int *out, int last) {
    int me = get_global_id(0);
    if (me <= last) out[me] = 1;
}
