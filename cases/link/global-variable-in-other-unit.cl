/*+++
title = "Two units share a program-scope variable through extern"
about = """
There is one counter, which starts at 40 and lasts as long as the program. Each launch raises it \
in the other unit and reads it in this one."""
spec = "OpenCL C: Storage-Class Specifiers; OpenCL C: Initialization"
tags = ["units", "program-scope"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_program_scope_global_variables"]
build.options = "-cl-std=CL3.0"
build.via = "link"
build.units = ['''
global int counter = 40;

void count(void) {
    counter++;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [41] },
]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [42] },
]
+++*/
extern global int counter;
void count(void);

kernel void k(global int *out) {
    count();
    out[0] = counter;
}
