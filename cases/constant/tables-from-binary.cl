/*+++
title = "Tables of several types keep their contents and alignment in a reloaded binary"
about = """
The binary has to carry the constant data as well as the code. An odd number of bytes comes \
before the vectors."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: Alignment of Types"
tags = ["table", "binary"]
build.via = "binary"

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [111, 222] },
]
+++*/
constant char ones[3] = {1, 2, 3};
constant int8 tens[2] = {(int8)(10), (int8)(20)};
constant float hundreds[2] = {100.0f, 200.0f};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = ones[i] + tens[i].s7 + (int)hundreds[i];
}
