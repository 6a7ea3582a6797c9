/*+++
title = "A binary that has lost its second half does not crash the driver"
about = """
A full disk leaves such a file in an application's cache. No clause says how closely a driver \
must check a binary, so any error passes, and so does a build that succeeds. Nothing is \
launched."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Building Program Executables"
tags = ["binary", "weakness"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    struct binary binary = binary_of(build(program_of(STORE_SOURCE("7")), ""));
    size_t half = (binary.size + 1) / 2;
    memset(binary.bytes + half, 0, binary.size - half);
    const unsigned char *bytes = binary.bytes;
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &half, &bytes, NULL, &error);
    if (error == CL_SUCCESS) clBuildProgram(program, 1, &device, "", NULL, NULL);
    pass();
}
