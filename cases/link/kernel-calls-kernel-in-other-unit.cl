/*+++
title = "A kernel calls a kernel that another unit defines, and both can be launched"
about = """
extern may declare a kernel, and calling it is a regular function call. 5 is doubled and then \
raised by 1."""
spec = "OpenCL C: Storage-Class Specifiers; OpenCL C: __kernel"
tags = ["forum-2010", "kernel-call", "units"]
requires.opencl = "1.2"
build.via = "link"
build.units = ['''
kernel void twice(global int *v) {
    v[0] *= 2;
}
''']

[[launch]]
kernel = "outer"
global = [1]
args = [
  { buffer = "int", data = [5], expect = [11] },
]

[[launch]]
kernel = "twice"
global = [1]
args = [
  { buffer = "int", data = [5], expect = [10] },
]
+++*/
extern kernel void twice(global int *v);

kernel void outer(global int *v) {
    twice(v);
    v[0] += 1;
}
