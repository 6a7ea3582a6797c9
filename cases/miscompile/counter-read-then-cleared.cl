/*+++
title = "A counter that one work-item reads and then clears gives its old value"
about = "ROCm was reported to return the zero that is stored after the load."
spec = "C99 §5.1.2.3 Program execution"
tags = ["optimiser", "guard"]
refs = ["https://github.com/fireice-uk/xmr-stak/issues/1797"]

[[launch]]
kernel = "k"
global = [8]
args = [
  { buffer = "uint", data = [4, 9], expect = [4, 0] },
  { buffer = "uint", data = [100], expect = [109] },
]
+++*/
kernel void k(global uint *counters, global uint *total) {
    if (get_global_id(0) != 0) return;
    uint pending = counters[1];
    counters[1] = 0;
    *total += pending;
}
