/*+++
title = "A struct argument that holds an int16 is aligned after a char argument"
about = "The struct has 128 bytes and is aligned to 64, more than a stack or a heap usually gives."
spec = "OpenCL C: Alignment of Types; OpenCL API: Setting Kernel Arguments"
tags = ["arguments", "alignment"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "char", data = [1] },
  { value = ["short", "int16"], data = [100, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] },
  { buffer = "int16", len = 1, expect = [101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116] },
]
+++*/
typedef struct {
    short bias;
    int16 v;
} wide;

kernel void k(char c, wide w, global int16 *out) {
    *out = w.v + (int)w.bias + (int)c;
}
