/*+++
title = "An endless loop that is never entered has no effect"
about = """
An error path that spins forever is valid code, and has no effect when no work-item takes it."""
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop", "locks-machine"]
refs = ["https://github.com/pocl/pocl/issues/2112"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [4]
local = [4]
stdout = ""
args = [
  { buffer = "int", data = [1, 2, 3] },
  { buffer = "int", len = 4, expect = [6, 7, 8, 9] },
]
+++*/
kernel void k(global const int *in, global int *out) {
    int me = get_global_id(0), sum = 0;
    for (int n = 0; n < 3; n++) {
        if (in[n] > 99) { printf("bad slot %d\n", n); for (;;) {} }
        sum += in[n];
    }
    out[me] = sum + me;
}
