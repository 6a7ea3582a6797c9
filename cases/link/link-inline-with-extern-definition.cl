/*+++
title = "An inline definition in one unit and the external one in another link"
about = """
A plain inline definition provides no external symbol, so it does not clash with the external \
definition in another unit. Both triple their argument, so it does not matter which is called."""
spec = "C99 §6.7.4 Function specifiers; OpenCL API: Separate Compilation and Linking of Programs"
tags = ["units", "inline"]
refs = ["https://github.com/pocl/pocl/issues/2060"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
extern inline int triple(int x) {
    return 3 * x;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [42] },
]
+++*/
inline int triple(int x) {
    return 3 * x;
}

kernel void k(global int *out) {
    out[0] = triple(14);
}
