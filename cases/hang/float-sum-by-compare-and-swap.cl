/*+++
title = "A float sum made of compare-and-swap loops ends with every term in it"
about = """
A retry happens only when another work-item has succeeded, so the loop needs no fairness. The \
sums are exact in any order."""
spec = "OpenCL C: OpenCL C 1.x Legacy Atomics"
tags = ["atomics", "loop"]
requires.opencl = "1.1"

[[launch]]
kernel = "k"
global = [64]
local = [16]
args = [
  { buffer = "float", data = [0], expect = [1008] },
]
+++*/
kernel void k(volatile global uint *sum) {
    float term = 0.5f * get_global_id(0);
    uint seen = 0, guess;
    do {
        guess = seen;
        seen = atomic_cmpxchg(sum, guess, as_uint(as_float(guess) + term));
    } while (seen != guess);
}
