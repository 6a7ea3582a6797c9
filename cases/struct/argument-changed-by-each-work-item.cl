/*+++
title = "Each work-item has its own copy of a struct argument"
about = """
Arguments are private variables. A driver that loops over work-items must not let one see what \
the last one added."""
spec = "OpenCL C: Address Space Qualifiers; C99 §6.9.1 Function definitions"
tags = ["arguments"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
local = [4]
args = [
  { buffer = "int", len = 4, expect = [110, 110, 110, 110] },
  { value = "int", data = [1, 2, 3, 4] },
]
+++*/
typedef struct {
    int a[4];
} quad;

kernel void k(global int *out, quad q) {
    q.a[get_global_id(0)] += 100;
    out[get_global_id(0)] = q.a[0] + q.a[1] + q.a[2] + q.a[3];
}
