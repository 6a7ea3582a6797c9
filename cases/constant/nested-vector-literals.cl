/*+++
title = "Vector literals built from smaller vectors or one scalar initialise constants"
about = """
A literal may join vectors and scalars, or repeat one scalar in every component. The compiler \
has to fold each form at build time."""
spec = "OpenCL C: Vector Literals; OpenCL C: Initialization"
tags = ["table", "vector", "initialiser"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int4", len = 3, expect = [1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 8, 8] },
]
+++*/
constant int4 rows[3] = {(int4)((int2)(1, 2), (int2)(3, 4)), (int4)(5, (int2)(6), 7), (int4)(8)};

kernel void k(global int4 *out) {
    out[get_global_id(0)] = rows[get_global_id(0)];
}
