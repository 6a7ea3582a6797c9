/*+++
title = "Building a call to a function that is defined nowhere fails"
about = """
clBuildProgram compiles and links, and no executable exists while a function that its kernel \
calls has no body. In 2010 this mistake gave the same bare "Link failed" as several faults of \
the driver."""
spec = "OpenCL API: Building Program Executables; C99 §6.9 External definitions"
tags = ["missing-symbol", "forum-2010"]
refs = ["https://github.com/pocl/pocl/issues/488"]
build.expect = "error"
+++*/
int nowhere(int);

kernel void k(global int *out) {
    out[0] = nowhere(out[1]);
}
