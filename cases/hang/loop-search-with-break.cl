/*+++
title = "A search loop with two exits finds each work-item's key"
about = "Work-items may leave a loop at different trips and by different exits."
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop"]
refs = ["https://github.com/intel/compute-runtime/issues/774"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = [0, 2, 4, 6, 8, 10, 12, 14] },
  { buffer = "int", len = 16, expect = [2, -97, 102, -97, 202, -97, 302, -97, 402, -97, 502, -97, 602, -97, 702, -97] },
  { value = "int", data = [8] },
]
+++*/
kernel void k(global const int *keys, global int *out, int n) {
    int me = get_global_id(0), lo = 0, hi = n, found = -1;
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (keys[mid] == me) { found = mid; break; }
        if (keys[mid] < me) lo = mid + 1; else hi = mid;
    }
    int copy[8];
    for (int i = 0; i < 8; i++) copy[i] = keys[i] ^ me;
    for (int i = 1; i < n; i++) {
        int v = copy[i], j = i;
        while (j > 0 && copy[j - 1] > v) { copy[j] = copy[j - 1]; j--; }
        copy[j] = v;
    }
    out[me] = found * 100 + copy[1];
}
