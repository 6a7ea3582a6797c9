/*+++
title = "A launch runs though its program and its kernel have been released"
about = """
The kernel keeps the program alive, and the enqueued command keeps the kernel."""
spec = "OpenCL API: Retaining and Releasing Program Objects; OpenCL API: Creating Kernel Objects"
tags = ["lifetime"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program program = build(program_of(APPEND_SOURCE), "");
    cl_kernel kernel = CREATE(clCreateKernel, program, "k");
    CHECK(clReleaseProgram(program));
    cl_mem buffer = buffer_of(1);
    append(queue, kernel, buffer, 2, NULL);
    append(queue, kernel, buffer, 3, NULL);
    CHECK(clReleaseKernel(kernel));
    expect_buffer(queue, buffer, 123);
    pass();
}
