/*+++
title = "A three-dimensional array after a char in a constant struct is aligned and indexed"
about = """
The array starts after three bytes of padding. Its elements count from 1 in memory order."""
spec = "OpenCL C: Alignment of Types; C99 §6.7.8 Initialization"
tags = ["table", "struct"]
refs = ["https://github.com/jrprice/Oclgrind/issues/64"]

[[launch]]
kernel = "k"
global = [6]
args = [
  { buffer = "int", len = 6, expect = [101, 102, 103, 104, 105, 106] },
]
+++*/
constant struct {
    uchar base;
    uint cells[2][3][1];
} grid = {100, {{{1}, {2}, {3}}, {{4}, {5}, {6}}}};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = grid.base + grid.cells[i / 3][i % 3][0];
}
