/*+++
title = "A do-while descent inside one branch of a helper finds the minimum"
about = "Loops without barriers may run a different number of times in each work-item."
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop"]
refs = ["https://github.com/pocl/pocl/issues/1845"]

[[launch]]
kernel = "k"
global = [8]
local = [8]
args = [
  { buffer = "int", data = [3, 6, 0] },
  { buffer = "int", len = 8, expect = [9, 10, 11, 12, 13, 14, 15, 16] },
  { value = "int", data = [3] },
]
+++*/
int gap(int a, int b) { return (a - b) * (a - b); }
int descend(int at, int goal) {
    int best = gap(at, goal), next = gap(at + 1, goal);
    if (next < best) {
        do { best = next; at++; next = gap(at + 1, goal); } while (next < best);
        return at;
    }
    next = gap(at - 1, goal);
    if (next < best) {
        do { best = next; at--; next = gap(at - 1, goal); } while (next < best);
    }
    return at;
}
kernel void k(global const int *goal, global int *out, int n) {
    int me = get_global_id(0), sum = 0;
    for (int i = 0; i < n; i++) sum += descend(me, goal[i]);
    out[me] = sum + me;
}
