/*+++
title = "A union passed by value keeps the bytes that its first member does not cover"
about = """
A compiler that gives the union the type of its padded first member may drop the padding, which \
the second member uses."""
spec = "OpenCL API: Setting Kernel Arguments; C99 §6.7.2.1 Structure and union specifiers"
tags = ["arguments", "union"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "uchar", data = [1, 2, 3, 4, 5, 6, 7, 8] },
  { buffer = "int", len = 8, expect = [1, 2, 3, 4, 5, 6, 7, 8] },
]
+++*/
typedef union {
    struct {
        char tag;
        int value;
    } padded;
    uchar bytes[8];
} cell;

kernel void k(cell c, global int *out) {
    for (int i = 0; i < 8; i++) out[i] = c.bytes[i];
}
