/*+++
title = "The name of a built-in function passes through a macro and is pasted unchanged"
about = """
A driver that renames its built-ins with macros pastes the new name. The specification does not \
say that a built-in is no macro."""
spec = "C99 §6.10.8 Predefined macro names"
tags = ["names", "weakness"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [4] },
]
+++*/
#define PASTE(a, b) a##b
#define COUNT(kind) PASTE(kind, _count)

kernel void k(global int *out) {
    int max_count = 4;
    *out = COUNT(max);
}
