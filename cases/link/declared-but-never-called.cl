/*+++
title = "A function and a table that are declared and never used need no definition"
about = """
The harmless twin of a function without a body. Shared headers declare much that one program \
does not use, and an operand of sizeof is not a use."""
spec = "C99 §6.9 External definitions; OpenCL C: Storage-Class Specifiers"
tags = ["forum-2010", "missing-symbol"]
requires.opencl = "1.2"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [20] },
]
+++*/
int absent(int x);
extern constant int absent_table[4];

kernel void k(global int *out) {
    out[0] = sizeof(absent(1)) + sizeof(absent_table);
}
