/*+++
title = "One pointer may lead to a constant argument or to a program's table, by work-item"
about = """
Both are in the constant address space, even where a driver keeps them in different memories. \
Odd work-items read the argument."""
spec = "OpenCL C: __constant; C99 §6.5.15 Conditional operator"
tags = ["argument", "table", "pointer"]
build.option_sets = ["", "-cl-opt-disable"]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", data = [10, 20, 30, 40] },
  { buffer = "int", len = 4, expect = [1, 20, 3, 40] },
]
+++*/
constant int defaults[4] = {1, 2, 3, 4};

kernel void k(constant int *given, global int *out) {
    size_t i = get_global_id(0);
    constant int *p = i % 2 ? given : defaults;
    out[i] = p[i];
}
