/*+++
title = "Constant structs that point into their own table are relocated when a binary is loaded"
about = """
A table's name is in scope in its initialiser, so a state machine can link its rows. Two steps \
round the ring 0, 2, 1 lead from each row to the next one in memory."""
spec = "C99 §6.6 Constant expressions; OpenCL API: Creating Program Objects"
tags = ["table", "relocation", "binary"]
build.via = "binary"

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [20, 30, 10] },
]
+++*/
typedef struct node {
    int value;
    constant struct node *next;
} node;

constant node ring[3] = {{10, &ring[2]}, {20, &ring[0]}, {30, &ring[1]}};

kernel void k(global int *out) {
    out[get_global_id(0)] = ring[get_global_id(0)].next->next->value;
}
