/*+++
title = "Two kernels keep their own constant tables of one name"
about = """
A constant at kernel scope is visible only there, and hides the program's table of that name. \
The helper still sees the outer one."""
spec = "OpenCL C: Usage for Declaration Scopes and Variable Types; C99 §6.2.1 Scopes of identifiers"
tags = ["table", "names"]
requires.opencl = "1.2"

[[launch]]
kernel = "first"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [101, 202] },
]

[[launch]]
kernel = "second"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [130, 240] },
]
+++*/
constant int table[2] = {100, 200};

int outer(size_t i) {
    return table[i];
}

kernel void first(global int *out) {
    constant int table[2] = {1, 2};
    out[get_global_id(0)] = table[get_global_id(0)] + outer(get_global_id(0));
}

kernel void second(global int *out) {
    constant short table[2] = {30, 40};
    out[get_global_id(0)] = table[get_global_id(0)] + outer(get_global_id(0));
}
