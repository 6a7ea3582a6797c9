/*+++
title = "A kernel defined in both a unit and a library is refused cleanly or links once"
about = """
A linker may report the duplicate or prefer either copy. Both store 6; a crash is not a way to \
refuse."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; C99 §6.9 External definitions"
tags = ["undefined", "library", "duplicate-symbol"]
requires.opencl = "1.2"
build.via = "link"
build.expect = "either"
build.library = ['''
kernel void k(global int *out) {
    out[0] = 6;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [6] },
]
+++*/
kernel void k(global int *out) {
    out[0] = 6;
}
