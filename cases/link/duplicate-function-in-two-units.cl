/*+++
title = "Two external definitions of one function are refused cleanly or link"
about = """
C allows one definition and does not demand a message for two. Both are the same here, so the \
result is 8 if the driver links them; a crash is not a way to refuse."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; C99 §6.9 External definitions"
tags = ["undefined", "units", "duplicate-symbol"]
requires.opencl = "1.2"
build.via = "link"
build.expect = "either"
build.units = ['''
int twice(int x) {
    return 2 * x;
}
''']

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [4], expect = [8] },
]
+++*/
int twice(int x) {
    return 2 * x;
}

kernel void k(global int *v) {
    v[0] = twice(v[0]);
}
