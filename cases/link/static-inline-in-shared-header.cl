/*+++
title = "A static inline function in a header shared by two units links with and without optimisation"
about = """
static inline is the portable way to share a helper: each unit gets its own copy, whether or not \
it is inlined. The result is (3 + 1) + 10 * (4 + 1)."""
spec = "C99 §6.7.4 Function specifiers; OpenCL C: Storage-Class Specifiers"
tags = ["headers", "inline", "units"]
refs = ["https://github.com/darktable-org/darktable/pull/9359"]
requires.opencl = "1.2"
build.via = "link"
build.option_sets = ["", "-cl-opt-disable"]
build.units = ['''
#include "next.h"

int tens(int x) {
    return 10 * next(x);
}
''']
build.headers."next.h" = '''
static inline int next(int x) {
    return x + 1;
}
'''

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [3, 4], expect = [54, 4] },
]
+++*/
#include "next.h"
int tens(int x);

kernel void k(global int *v) {
    v[0] = next(v[0]) + tens(v[1]);
}
