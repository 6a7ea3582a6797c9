/*+++
title = "Constant arguments with different max_constant_size hints, and one without, keep their places in a binary"
about = """
With the hint a driver may move some arguments to hardware constant buffers, and the binary must \
say which. A compiler may refuse the attribute in source, but not a binary that it made."""
spec = "OpenCL API: Creating Program Objects; OpenCL C: Attribute Qualifiers"
tags = ["forum-2010", "attribute", "binary"]
build.via = "binary"

[expect]
optional = true
phase = "build"
errors = ["CL_BUILD_PROGRAM_FAILURE"]

[[launch]]
kernel = "k"
global = [2]
args = [
  { buffer = "int", data = [1, 2] },
  { buffer = "int", data = [10, 20] },
  { buffer = "int4", data = [0, 0, 0, 100, 0, 0, 0, 200] },
  { buffer = "int", len = 2, expect = [111, 222] },
]
+++*/
kernel void k(constant int *small __attribute__((max_constant_size(16))), constant int *plain,
              constant int4 *large __attribute__((max_constant_size(16384))), global int *out) {
    size_t i = get_global_id(0);
    out[i] = small[i] + plain[i] + large[i].w;
}
