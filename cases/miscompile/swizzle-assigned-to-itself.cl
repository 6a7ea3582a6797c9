/*+++
title = "A swizzle on the left of an assignment reads the old lanes first"
about = """
The right side is evaluated before any lane is stored, and lanes that are not named keep their \
values."""
spec = "OpenCL C: Vector Components"
tags = ["vector"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int8", data = [0, 1, 2, 3, 4, 5, 6, 7], expect = [3, 2, 1, 0, 5, 5, 7, 7] },
]
+++*/
kernel void k(global int8 *v) {
    int8 x = *v;
    x.s3210 = x.lo;
    x.s46 = x.hi.odd;
    *v = x;
}
