/*+++
title = "-cl-fast-relaxed-math defines __FAST_RELAXED_MATH__"
about = "A driver that rewrites the option into its parts loses the macro."
spec = "OpenCL C: Preprocessor Directives and Macros"
tags = ["options"]
build.options = "-cl-fast-relaxed-math"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
    out[0] = __FAST_RELAXED_MATH__;
}
