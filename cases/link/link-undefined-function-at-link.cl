/*+++
title = "clLinkProgram refuses a call to a function that no unit defines"
about = """
An executable cannot be linked while a function that its kernel calls has no definition, and a \
failed link is reported as CL_LINK_PROGRAM_FAILURE."""
spec = "OpenCL API: Separate Compilation and Linking of Programs; C99 §6.9 External definitions"
tags = ["units", "missing-symbol", "forum-2010"]
refs = ["https://github.com/pocl/pocl/issues/488"]
requires.opencl = "1.2"
build.via = "link"
build.expect = "error"
build.units = ['''
int elsewhere(int x) {
    return x;
}
''']
+++*/
int nowhere(int);

kernel void k(global int *out) {
    out[0] = nowhere(out[1]);
}
