/*+++
title = "An embedded header without a guard is expanded each time that it is included"
about = """
Including one header under different macros is how C does templates. It yields an int and a \
float function here."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; C99 §6.10.2 Source file inclusion"
tags = ["headers"]
requires.opencl = "1.2"
build.via = "link"
build.headers."halve.h" = '''
TYPE NAME(TYPE x) {
    return x / 2;
}

#undef TYPE
#undef NAME
'''

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "float", len = 2, expect = [3, 3.5] },
]
+++*/
#define TYPE int
#define NAME halve_int
#include "halve.h"

#define TYPE float
#define NAME halve_float
#include "halve.h"

kernel void k(global float *out) {
    out[0] = halve_int(7);
    out[1] = halve_float(7.0f);
}
