/*+++
title = "Constant structs of arrays may be initialised without their inner braces"
about = """
C fills nested members in order when braces are left out, and zeroes the rest. Big-number code \
writes its zero and its curve points this way."""
spec = "C99 §6.7.8 Initialization"
tags = ["table", "struct", "initialiser"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [41, 52, 3] },
]
+++*/
typedef struct {
    uint d[3];
} number;

typedef struct {
    number x, y;
} point;

constant number zero = {0};
constant point base = {1, 2, 3, 4, 5};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = 100 * zero.d[i] + 10 * base.y.d[i] + base.x.d[i];
}
