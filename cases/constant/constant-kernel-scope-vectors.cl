/*+++
title = "Constant vectors, unions and designated initialisers at kernel scope hold their values"
about = """
A constant variable may be declared at kernel scope, and members left out of an initialiser are \
zero. The rows give 2 * 100, nothing, and -1 + 6 * 10 + 7 * 100."""
spec = "OpenCL C: Usage for Declaration Scopes and Variable Types; C99 §6.7.8 Initialization"
tags = ["table", "union", "initialiser"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [200, 0, 759] },
]
+++*/
typedef struct {
    char c;
    int3 v;

    union {
        uchar b[4];
        uint w;
    } u;
} rec;

kernel void k(global int *out) {
    constant rec table[3] = {[2] = {.c = -1, .v = (int3)(4, 5, 6), .u.w = 0x07070707},
                             [0] = {.u.b = {1, 2}}};
    size_t i = get_global_id(0);
    out[i] = table[i].c + table[i].v.z * 10 + table[i].u.b[1] * 100;
}
