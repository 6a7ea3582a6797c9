/*+++
title = "An early exit on an unsigned range test admits only the work-items in the range"
about = """
Unsigned subtraction wraps, so id - from is below count exactly for ids in [from, from + count)."""
spec = "OpenCL C: Work-Item Functions; OpenCL C: Relational Operators"
tags = ["guard", "vectoriser"]
refs = ["https://github.com/intel/llvm/issues/2038"]

[[launch]]
kernel = "k"
global = [32]
local = [16]
args = [
  { buffer = "int", len = 32, expect = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
  { value = "uint", data = [5] },
  { value = "uint", data = [14] },
]
+++*/
kernel void k(global int *out, uint from, uint count) {
    uint me = get_global_id(0);
    if (me - from >= count) return;
    out[me] = 1;
}
