/*+++
title = "A constant table and a scalar defined in a library are read by the program"
about = "Both have external linkage, and must outlive a library in which nothing uses them."
spec = "OpenCL C: Storage-Class Specifiers; OpenCL API: Library Linking Options"
tags = ["table", "library"]
requires.opencl = "1.2"
build.via = "link"
build.library = ['''
constant int factor = 10;
constant int table[2] = {3, 4};
''']

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [30, 40] },
]
+++*/
extern constant int factor;
extern constant int table[2];

kernel void k(global int *out) {
    out[get_global_id(0)] = factor * table[get_global_id(0)];
}
