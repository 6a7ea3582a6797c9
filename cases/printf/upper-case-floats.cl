/*+++
title = "%F, %E and %G print finite values"
about = "They differ from f, e and g only in the case of the exponent letter."
spec = "OpenCL C: printf Format String"
tags = ["float"]
refs = ["https://github.com/ROCm/rocm-systems/pull/1105"]
requires.opencl = "1.2"

[[launch]]
kernel = "k"
global = [1]
args = [
  { value = "float", data = [1.5] },
]
stdout = "1.500000 1.500000E+00 1.5 1E+10\n"
+++*/
kernel void k(float x) {
    printf("%F %E %G %G\n", x, x, x, 1e10f);
}
