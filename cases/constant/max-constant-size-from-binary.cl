/*+++
title = "A kernel with max_constant_size that builds from source also loads from its binary"
about = """
In 2010 this built from source and failed when its own binary was loaded again. A compiler may \
refuse the vendor's attribute in source, but not a binary that it made."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: Attribute Qualifiers"
tags = ["forum-2010", "attribute", "binary"]
build.via = "binary"

[expect]
optional = true
phase = "build"
errors = ["CL_BUILD_PROGRAM_FAILURE"]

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
