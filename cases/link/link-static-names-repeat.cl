/*+++
title = "Two units may use the same static names"
about = """
Static functions and constants are private to their unit, so each pick reads its own table: 1 + \
30 and 2 + 40."""
spec = "OpenCL C: Storage-Class Specifiers; C99 §6.2.2 Linkages of identifiers"
tags = ["units", "static"]
refs = ["https://github.com/pocl/pocl/commit/7663f5e35b5e359511a88e74aa4dd856eec05c32"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
static constant int base[2] = {30, 40};

static __attribute__((noinline)) int pick(int i) {
    return base[i];
}

int theirs(int i) {
    return pick(i);
}
''']

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [31, 42] },
]
+++*/
static constant int base[2] = {1, 2};

static __attribute__((noinline)) int pick(int i) {
    return base[i];
}

int theirs(int i);

kernel void k(global int *out) {
    int i = get_global_id(0);
    out[i] = pick(i) + theirs(i);
}
