/*+++
title = "A program whose build failed builds once it is given the macro that it lacked"
about = """
Both builds are of one program object, as when an application tries other options after a \
failure."""
spec = "OpenCL API: Building Program Executables"
tags = ["options"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program program = program_of(STORE_SOURCE("VALUE"));
    cl_int error = clBuildProgram(program, 1, &device, "", NULL, NULL);
    expect(error != CL_SUCCESS, "the build without the macro succeeded");
    expect_stores(build(program, "-D VALUE=7"), 7);
    pass();
}
