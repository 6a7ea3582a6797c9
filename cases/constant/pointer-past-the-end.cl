/*+++
title = "A constant pointer one past a table's end bounds a loop and can be subtracted"
about = """
That address is a valid constant, though it points at no element. From element i there remain 4 \
- i, and the last is 8."""
spec = "C99 §6.5.6 Additive operators; C99 §6.6 Constant expressions"
tags = ["table", "pointer", "relocation"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [408, 308, 208] },
]
+++*/
constant int table[4] = {1, 2, 4, 8};
constant int *constant end = table + 4;

kernel void k(global int *out) {
    constant int *p = table + get_global_id(0);
    out[get_global_id(0)] = 100 * (end - p) + end[-1];
}
