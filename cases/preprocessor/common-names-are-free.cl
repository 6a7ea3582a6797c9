/*+++
title = "Names that the specification does not reserve are not macros"
about = """
A compiler for a CPU may leak the host's macros, such as linux and unix, or those of its own \
headers."""
spec = "C99 §6.10.8 Predefined macro names; OpenCL C: Keywords"
tags = ["names"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [21] },
]
+++*/
kernel void k(global int *out) {
    int linux = 1, unix = 2, i386 = 3, INLINE = 4, LLVM = 5, PI = 6;
    out[0] = linux + unix + i386 + INLINE + LLVM + PI;
}
