/*+++
title = "Members of packed structs in a constant table are read at odd addresses"
about = """
packed removes all padding, so each record has seven bytes and most ints and shorts are \
misaligned."""
spec = "OpenCL C: Specifying Attributes of Types"
tags = ["table", "struct", "attribute"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [3]
args = [
  { buffer = "int", len = 3, expect = [70301, 79602, 90503] },
  { buffer = "int", len = 1, expect = [7] },
]
+++*/
typedef struct __attribute__((packed)) {
    char c;
    int i;
    short s;
} record;

constant record table[3] = {{1, 70000, 300}, {2, 80000, -400}, {3, 90000, 500}};

kernel void k(global int *out, global int *size) {
    size_t i = get_global_id(0);
    out[i] = table[i].c + table[i].i + table[i].s;
    if (i == 0) *size = sizeof(record);
}
