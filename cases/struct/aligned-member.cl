/*+++
title = "An aligned attribute on a member moves it and grows the struct"
about = "The int lies at byte 32 of a struct of 64 bytes. Element n of the buffer holds n."
spec = "OpenCL C: Specifying Attributes of Variables"
tags = ["attribute", "alignment"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", data = { start = 0 }, len = 32 },
  { buffer = "int", len = 2, expect = [8, 24] },
]
+++*/
typedef struct {
    char tag;
    int value __attribute__((aligned(32)));
} spaced;

kernel void k(global const spaced *in, global int *out) {
    out[get_global_id(0)] = in[get_global_id(0)].value;
}
