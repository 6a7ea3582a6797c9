/*+++
title = "A program linked from a library that uses built-in functions survives the binary round trip"
about = """
Built-ins are resolved once, however many links the code passes through. Library and program \
both call clamp; the values are limited to 0..10 and then to 2..8."""
spec = "OpenCL API: Library Linking Options; OpenCL API: Creating Program Objects"
tags = ["library", "binary"]
requires.opencl = "1.2"
build.via = "link"
build.reload = true
build.library = ['''
int mine_limited(global const int *v) {
    return clamp(v[get_global_id(0)], 0, 10);
}
''']

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", data = [-5, 6, 50], expect = [2, 6, 8] },
]
+++*/
int mine_limited(global const int *v);

kernel void k(global int *v) {
    v[get_global_id(0)] = clamp(mine_limited(v), 2, 8);
}
