/*+++
title = "A large constant table with a few initialisers is zero elsewhere"
about = """
Compilers store such a table as a short head and a run of zeros, which changes its type inside \
the compiler but not its layout."""
spec = "C99 §6.7.8 Initialization"
tags = ["table", "initialiser"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [5]
args = [
  { buffer = "int", data = [0, 2, 3, 300, 511], expect = [1, 3, 0, 9, 0] },
]
+++*/
constant short sparse[2][256] = {{1, 2, 3}, {[44] = 9}};

kernel void k(global int *v) {
    int at = v[get_global_id(0)];
    v[get_global_id(0)] = sparse[at / 256][at % 256];
}
