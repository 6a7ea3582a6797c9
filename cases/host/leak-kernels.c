/*+++
title = "Released kernel objects give their memory back"
about = """
Each round creates 5000 kernels of one program and sets an argument, and the process may grow by \
128 bytes for each. No clause says when memory returns to the system."""
spec = "OpenCL API: Creating Kernel Objects"
tags = ["leak", "weakness"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define KERNELS 5000

static cl_program program;

static void use_kernels(void) {
    for (cl_uint i = 0; i < KERNELS; i++) {
        cl_kernel kernel = CREATE(clCreateKernel, program, "k");
        CHECK(clSetKernelArg(kernel, 1, sizeof i, &i));
        CHECK(clReleaseKernel(kernel));
    }
}

int main(void) {
    start();
    program = build(program_of(APPEND_SOURCE), "");
    expect_no_leak(use_kernels, KERNELS * 128 / 1024, "its kernels");
    pass();
}
