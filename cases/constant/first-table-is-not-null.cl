/*+++
title = "The address of a constant table is not a null pointer"
about = """
A driver that addresses constant memory by offset puts its first table at zero, but a pointer to \
an object never equals null. The helper falls back to -1 only for the work-item that is given \
none."""
spec = "C99 §6.5.9 Equality operators; OpenCL C: __constant"
tags = ["table", "null"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", data = [1, 0], expect = [6, -1] },
]
+++*/
constant int table[2] = {5, 6};

__attribute__((noinline)) int at_or_default(constant int *p, int i) {
    return p ? p[i] : -1;
}

kernel void k(global int *v) {
    size_t i = get_global_id(0);
    constant int *p = 0;
    if (v[i]) p = table;
    v[i] = at_or_default(p, v[i]);
}
