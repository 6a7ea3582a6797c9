/*+++
title = "A counted loop that sums an arithmetic series gives the right total"
about = "An optimiser may replace the loop by a closed form, but the result must not change."
spec = "C99 §6.8.5 Iteration statements"
tags = ["loop", "optimiser"]
refs = ["https://github.com/jrprice/Oclgrind/issues/204"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 4, expect = [570, 590, 610, 630] },
  { value = "int", data = [20] },
  { value = "int", data = [3] },
]

[[workaround]]
name = "no optimisation"
options = "-cl-opt-disable"
+++*/
kernel void k(global int *out, int n, int step) {
    int me = get_global_id(0), sum = 0;
    for (int i = 0; i < n; i++) sum += me + i * step;
    out[me] = sum;
}
