/*+++
title = "A do-while loop over small private arrays ends after one round"
about = """
The loop's exit test is true after the first round for every work-item, so the kernel must \
finish and store its result."""
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop"]
refs = ["https://github.com/pocl/pocl/issues/2027"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [32]
local = [8]
args = [
  { buffer = "int", len = 1, expect = [26] },
]
+++*/
void wipe(ulong *w, ulong n) { for (ulong i = 0; i < n; i++) w[i] = 0; }
void merge(ulong *to, const ulong *from, ulong n) { for (ulong i = 0; i < n; i++) to[i] |= from[i]; }
kernel void k(global int *count) {
    ulong want[2] = {get_global_id(0), 0}, have[2] = {0, 0};
    do {
        wipe(have, 2);
        merge(have, want, 2);
    } while (have[0] != want[0]);
    if (popcount(have[0]) + popcount(have[1]) >= 2) atomic_inc(count);
}
