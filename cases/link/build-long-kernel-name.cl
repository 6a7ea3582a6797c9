/*+++
title = "A kernel with a 303-character name runs"
about = """
Generated kernels get long names, and a driver that names cache files after them meets the file \
system's limit of 255 bytes. C lets a compiler ignore the tail of a long name, but sets no \
maximum length."""
spec = "C99 §6.4.2 Identifiers; OpenCL API: Creating Kernel Objects"
tags = ["names"]
refs = ["https://github.com/pocl/pocl/commit/8da60f2a0a9d1086fbc14b302b8716b63a83deed"]

[[launch]]
kernel = "stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_end"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [5] },
]
+++*/
kernel void stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_stage_end(global int *out) {
    out[0] = 5;
}
