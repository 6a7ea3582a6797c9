/*+++
title = "A program's own functions named puts and exit are the ones called"
about = """
OpenCL C has no C library, so these names are free for a program's own use: (20 + 1) * 2. A \
driver for a CPU must not bind them to the host's library."""
spec = "OpenCL C: Restrictions"
tags = ["names"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [20], expect = [42] },
]
+++*/
__attribute__((noinline)) int puts(int x) {
    return x + 1;
}

__attribute__((noinline)) int exit(int x) {
    return x * 2;
}

kernel void k(global int *out) {
    out[0] = exit(puts(out[0]));
}
