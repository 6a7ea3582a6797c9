/*+++
title = "A kernel that is only declared does not stop another from running"
about = """
A header of prototypes may declare a kernel that this program neither defines nor calls. A \
driver must not try to compile the declaration as an entry point."""
spec = "OpenCL C: Storage-Class Specifiers; C99 §6.9 External definitions"
tags = ["missing-symbol", "binary"]
requires.opencl = "1.2"
build.via = "binary"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [3] },
]
+++*/
extern kernel void absent(global int *out);
kernel void k(global int *out);

kernel void k(global int *out) {
    out[0] = 3;
}
