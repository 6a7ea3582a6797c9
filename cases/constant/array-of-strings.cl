/*+++
title = "A constant array of string literals is walked to each terminator"
about = """
String literals live in constant memory, and the array holds their addresses. The results are \
the lengths; one string is the tail of another."""
spec = "OpenCL C: Inference; C99 §6.6 Constant expressions"
tags = ["table", "string", "relocation"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [6, 0, 4] },
]
+++*/
constant char *constant words[3] = {"matrix", "", "trix"};

kernel void k(global int *out) {
    int length = 0;
    for (constant char *p = words[get_global_id(0)]; length < 16 && *p; p++) length++;
    out[get_global_id(0)] = length;
}
