/*+++
title = "A private array with constant initialisers is a fresh copy in every work-item"
about = """
Compilers keep the initialisers in a hidden constant table. Each work-item changes one element \
of its own copy, so all sums are 45 + 100."""
spec = "OpenCL C: Initialization; C99 §6.7.8 Initialization"
tags = ["initialiser", "private-memory"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "float", len = 4, expect = [145, 145, 145, 145] },
]
+++*/
kernel void k(global float *out) {
    float cells[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    cells[get_global_id(0)] += 100.0f;
    float sum = 0.0f;
    for (int i = 0; i < 9; i++) sum += cells[i];
    out[get_global_id(0)] = sum;
}
