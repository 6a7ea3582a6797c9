/*+++
title = "A struct argument that is set with too few bytes is refused"
about = """
The host's struct lacks the last member, so clSetKernelArg must return CL_INVALID_ARG_SIZE. \
The kernel is never launched."""
spec = "OpenCL API: Setting Kernel Arguments"
tags = ["struct"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_kernel kernel = kernel_of("typedef struct { uint a, b, c; } triple;\n"
                                 "kernel void k(global uint *sum, triple t) {\n"
                                 "    *sum = t.a + t.b + t.c;\n"
                                 "}\n", "");
    cl_uint members[3] = {1, 2, 3};
    cl_int error = clSetKernelArg(kernel, 1, 2 * sizeof(cl_uint), members);
    expect(error == CL_INVALID_ARG_SIZE, "clSetKernelArg returned %d, not %d", error,
           CL_INVALID_ARG_SIZE);
    pass();
}
