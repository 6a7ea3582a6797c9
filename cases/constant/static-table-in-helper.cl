/*+++
title = "A helper function may hold a static constant table"
about = """
From OpenCL C 2.0 a static variable in the constant address space may be declared inside any \
function."""
spec = "OpenCL C: Storage-Class Specifiers; OpenCL C: __constant"
tags = ["table", "static"]
requires.opencl = "3.0"
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [31, 28, 31] },
]
+++*/
int days_in(size_t month) {
    static constant uchar days[3] = {31, 28, 31};
    return days[month];
}

kernel void k(global int *out) {
    out[get_global_id(0)] = days_in(get_global_id(0));
}
