/*+++
title = "A kernel after a megabyte of comments builds"
about = """
Programs that paste their headers together pass very long strings. A driver that copies the \
source through a buffer of fixed size loses the kernel at its end."""
spec = "OpenCL API: Creating Program Objects; C99 §6.4.9 Comments"
tags = ["forum-2010", "large-source"]
build.prepend = { text = "// Line {i} of a long licence, which says nothing to the compiler.\n", repeat = 16000 }

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
    out[0] = 1;
}
