/*+++
title = "A program that has not been built reports a binary size of zero"
about = """
The size is zero for each device that has no binary. The query is no error."""
spec = "OpenCL API: Program Object Queries"
tags = ["binary", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program program = program_of(STORE_SOURCE("7"));
    size_t size = 1;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    expect(size == 0, "the program reports a binary before any build");
    pass();
}
