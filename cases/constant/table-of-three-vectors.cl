/*+++
title = "A constant table of 3-component vectors has a stride of four components"
about = """
A 3-component vector has the size of a 4-component one, in a table's initialiser as in the code \
that reads it."""
spec = "OpenCL C: Alignment of Types"
tags = ["table", "vector"]
requires.opencl = "1.1"
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [321, 654, 987] },
]
+++*/
constant char3 ones[3] = {(char3)(1, 0, 0), (char3)(4, 0, 0), (char3)(7, 0, 0)};
constant short3 tens[3] = {(short3)(0, 20, 0), (short3)(0, 50, 0), (short3)(0, 80, 0)};
constant float3 hundreds[3] = {(float3)(0, 0, 300), (float3)(0, 0, 600), (float3)(0, 0, 900)};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = ones[i].x + tens[i].y + (int)hundreds[i].z;
}
