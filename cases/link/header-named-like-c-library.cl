/*+++
title = "An embedded header named stdint.h is the one that is included"
about = """
Code shared with the host supplies its own stdint.h. Embedded headers are searched first, so a \
copy that ships with the compiler must not win."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
tags = ["headers", "names"]
requires.opencl = "1.2"
build.via = "link"
build.headers."stdint.h" = '''
typedef uint uint32_t;
#define FROM_EMBEDDED_HEADER 77
'''

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "uint", len = 1, expect = [77] },
]
+++*/
#include "stdint.h"

kernel void k(global uint32_t *out) {
    out[0] = FROM_EMBEDDED_HEADER;
}
