/*+++
title = "An option's name inside a -D value is only text"
about = """
A driver that searches the option string for -cl-fast-relaxed-math finds it in this macro's \
value."""
spec = "OpenCL API: Preprocessor Options; OpenCL C: Preprocessor Directives and Macros"
tags = ["options"]
build.options = "-D SUM=100-cl-fast-relaxed-math"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 2, expect = [90, 0] },
]
+++*/
kernel void k(global int *out) {
    int cl = 1, fast = 2, relaxed = 3, math = 4;
    out[0] = SUM;
#ifdef __FAST_RELAXED_MATH__
    out[1] = 1;
#endif
}
