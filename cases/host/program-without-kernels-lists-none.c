/*+++
title = "A built program without kernels has an empty list of kernel names"
about = """
The query may fail only if no executable has been built. A list of no bytes passes too."""
spec = "OpenCL API: Program Object Queries"
tags = ["query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program program = build(program_of("uint seven(void) { return 7; }"), "");
    char names[1024] = "";
    CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    expect(names[0] == 0, "the program lists a kernel");
    pass();
}
