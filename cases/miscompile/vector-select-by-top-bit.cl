/*+++
title = "?: and select choose vector lanes by the top bit, and scalars by any bit"
about = "The conditions are 1, -1, 0 and the lowest int. For a vector, 1 is false."
spec = "OpenCL C: Ternary Selection Operator; OpenCL C: Relational Functions"
tags = ["vector"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int4", data = [1, -1, 0, -2147483648] },
  { buffer = "int4", len = 3, expect = [5, 7, 5, 7, 5, 7, 5, 7, 7, 7, 7, 7] },
]
+++*/
kernel void k(global const int4 *c, global int4 *out) {
    int4 yes = 7, no = 5;
    out[0] = *c ? yes : no;
    out[1] = select(no, yes, *c);
    out[2] = select(5, 7, c[0].x);
}
