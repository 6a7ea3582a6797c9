/*+++
title = "-I takes a folder in double quotes, with a space in its name"
about = """
The folder need not exist, since nothing is included from it. The option after it must still \
count."""
spec = "OpenCL API: Preprocessor Options"
tags = ["options"]
requires.opencl = "3.0"
build.options = '-I "my kernels" -D AFTER=4'

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [4] },
]
+++*/
kernel void k(global int *out) {
    out[0] = AFTER;
}
