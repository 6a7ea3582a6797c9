/*+++
title = "Tables of bool and of an enumeration are indexed at run time"
about = """
A bool is one bit to a compiler and at least a byte in memory, and any non-zero initialiser \
becomes 1."""
spec = "OpenCL C: Built-in Scalar Data Types; C99 §6.7.8 Initialization"
tags = ["table", "bool"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 4, expect = [-1, 0, 70000, -1] },
]
+++*/
typedef enum { DOWN = -1, FAR = 70000 } move;

constant bool enabled[4] = {true, false, 256, true};
constant move moves[4] = {DOWN, FAR, FAR, DOWN};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = enabled[i] * moves[i];
}
