/*+++
title = "An index narrowed to uchar wraps in the middle of a group"
about = """
Conversion to an unsigned type is modulo its range, so neighbouring work-items need not touch \
neighbouring elements."""
spec = "C99 §6.3.1.3 Signed and unsigned integers"
tags = ["index", "vectoriser"]
refs = ["https://github.com/intel/llvm/issues/2038"]

[[launch]]
kernel = "k"
global = [16]
local = [16]
args = [
  { buffer = "int", data = [0], len = 288, expect = [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 0, 0, 0] },
  { buffer = "int", len = 16, expect = [11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10] },
  { value = "int", data = [253] },
]
+++*/
kernel void k(global int *out, global int *back, int start) {
    uchar at = get_global_id(0) + start;
    out[at] = get_global_id(0) + 1;
    back[(get_global_id(0) + 5) & 15] = get_global_id(0);
}
