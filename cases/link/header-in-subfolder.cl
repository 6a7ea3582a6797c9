/*+++
title = "Embedded headers are found under names with folders, and include each other"
about = """
clCompileProgram takes headers by the name that the source uses, and the specification's own \
example has a folder in one. The result is 6 * 7."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
tags = ["headers"]
requires.opencl = "1.2"
build.via = "link"
build.headers."lib/math/scale.h" = '''
#include <lib/config.h>
#define SCALE(x) (FACTOR * (x))
'''
build.headers."lib/config.h" = '''
#define FACTOR 6
'''

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [42] },
]
+++*/
#include <lib/math/scale.h>

kernel void k(global int *out) {
    out[0] = SCALE(7);
}
