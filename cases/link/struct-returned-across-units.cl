/*+++
title = "Small and large structs and wide vectors pass between units by value"
about = """
A CPU's calling convention passes these in registers, in memory or split, and both units must \
agree. The pair is swapped, the block reversed and the vector's halves exchanged."""
spec = "C99 §6.5.2.2 Function calls; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["units", "struct"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
#include "types.h"

pair swapped(pair p) {
    pair r = {p.b, p.a};
    return r;
}

block reversed(block b) {
    block r;
    for (int i = 0; i < 5; i++) r.v[i] = b.v[4 - i];
    return r;
}

int16 turned(int16 v) {
    return (int16)(v.hi, v.lo);
}
''']
build.headers."types.h" = '''
typedef struct {
    int a;
    char b;
} pair;

typedef struct {
    int v[5];
} block;

pair swapped(pair p);
block reversed(block b);
int16 turned(int16 v);
'''

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [1, 2, 0, 0], expect = [2, 1, 5, 8] },
]
+++*/
#include "types.h"

kernel void k(global int *v) {
    pair p = {v[0], v[1]};
    block b = {{1, 2, 3, 4, 5}};
    p = swapped(p);
    b = reversed(b);
    v[0] = p.a;
    v[1] = p.b;
    v[2] = b.v[0];
    v[3] = turned((int16)((int8)(7), (int8)(8))).s0;
}
