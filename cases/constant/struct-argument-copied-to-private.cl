/*+++
title = "A padded struct is copied whole from a constant argument to a private variable"
about = """
The copy crosses address spaces and must honour the padding after the char and the short. Each \
result is the sum of one record's members."""
spec = "OpenCL C: Alignment of Types; C99 §6.5.16.1 Simple assignment"
tags = ["argument", "struct"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = ["char", "float4", "short"], data = [1, 0, 0, 0, 20, 300, 4, 0, 0, 0, 50, 600] },
  { buffer = "int", len = 2, expect = [321, 654] },
]
+++*/
typedef struct {
    char c;
    float4 f;
    short s;
} record;

kernel void k(constant record *in, global int *out) {
    record r = in[get_global_id(0)];
    out[get_global_id(0)] = r.c + (int)r.f.w + r.s;
}
