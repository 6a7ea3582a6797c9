/*+++
title = "An embedded header named stdint.h is the one that is included"
about = """
Code shared with the host supplies its own stdint.h. Embedded headers only have to come before \
the -I folders, and C99 7.1.2 leaves a user's header of that name undefined. So a compiler that \
takes its own copy has a weakness, and breaks no rule."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
tags = ["headers", "names", "weakness"]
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
