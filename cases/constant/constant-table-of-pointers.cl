/*+++
title = "A constant table of pointers to constant data is followed"
about = """
A constant variable may be initialised with the addresses of other constant variables and of \
string literals. The rows give 1 + 'o' and 40 + 'i'."""
spec = "OpenCL C: Initialization; C99 §6.6 Constant expressions"
tags = ["table", "relocation"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", len = 2, expect = [112, 145] },
]
+++*/
constant int low[] = {1, 2}, high[] = {30, 40};

typedef struct {
    constant int *row;
    constant char *name;
} entry;

constant entry rows[] = {{low, "lo"}, {high + 1, "hi"}};

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    out[i] = rows[i].row[0] + rows[i].name[1];
}
