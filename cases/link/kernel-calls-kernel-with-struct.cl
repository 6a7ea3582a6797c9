/*+++
title = "A kernel calls another kernel and passes a struct by value"
about = """
Calling a kernel is a regular function call, so the callee changes its own copy of the struct, \
and every work-item has its own copy of a kernel's argument. The middle work-item reads back the \
element that it raised by 100."""
spec = "OpenCL C: __kernel; C99 §6.5.2.2 Function calls"
tags = ["kernel-call", "struct", "forum-2010"]

[[launch]]
kernel = "k"
global = [5]
local = [5]
args = [
  { buffer = "int", len = 5, expect = [107, 108, 209, 110, 111] },
  { value = "int", data = [1, 2, 3, 4, 5] },
]

[[launch]]
kernel = "inner"
global = [5]
local = [5]
args = [
  { buffer = "int", len = 5, expect = [106, 106, 206, 106, 106] },
  { value = "int", data = [1, 2, 3, 4, 5] },
]
+++*/
typedef struct {
    int a[5];
} five;

kernel void inner(global int *out, five f) {
    size_t i = get_global_id(0);
    f.a[i] += 100;
    out[i] = f.a[i] + f.a[4 - i];
}

kernel void k(global int *out, five f) {
    inner(out, f);
    out[get_global_id(0)] += f.a[get_global_id(0)];
}
