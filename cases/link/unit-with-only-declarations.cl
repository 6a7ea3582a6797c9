/*+++
title = "A unit that defines nothing can be linked"
about = """
Conditional compilation often leaves a file with nothing but types. It is still a valid \
translation unit, and adds nothing to the program."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; C99 §6.9 External definitions"
tags = ["units"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
typedef int unused;
''']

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
