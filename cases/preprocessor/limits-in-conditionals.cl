/*+++
title = "The integer limits have their prescribed values in #if"
about = """
They must be constant expressions that a conditional directive can use, so none may hold a cast."""
spec = "OpenCL C: Integer Macros"
tags = ["limit"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
#if CHAR_MIN == -128 && UCHAR_MAX == 255 && SHRT_MIN == -32768 && INT_MIN < 0 && \
    UINT_MAX == 0xffffffff && LONG_MIN < INT_MIN && ULONG_MAX == 0xffffffffffffffff
    out[0] = 1;
#endif
}
