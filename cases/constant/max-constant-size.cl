/*+++
title = "A constant argument with AMD's max_constant_size attribute is read correctly"
about = """
The attribute is a vendor's hint that the buffer has at most 256 bytes, as this one does. A \
compiler that does not know it may refuse it or ignore it."""
spec = "OpenCL C: Attribute Qualifiers; OpenCL C: __constant"
tags = ["forum-2010", "attribute"]
refs = ["https://github.com/openwall/john/issues/3572"]
build.expect = "either"

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 64, data = { start = 100 }, access = "read-only" },
  { buffer = "int", len = 4, expect = [163, 142, 121, 100] },
]
+++*/
kernel void k(constant int *table __attribute__((max_constant_size(256))), global int *out) {
    size_t i = get_global_id(0);
    out[i] = table[63 - 21 * i];
}
