/*+++
title = "A cloned kernel keeps a buffer argument that was set to null, and runs"
about = """
The clone of a kernel that is ready to be enqueued is ready too. The kernel only compares the \
pointer."""
spec = "OpenCL API: Copying Kernel Objects; OpenCL API: Setting Kernel Arguments"
tags = ["argument", "null"]
requires.opencl = "2.1"
+++*/
#include "host.h"

int main(void) {
    start();
    need(device_version >= 21, "OpenCL 2.1");
    cl_kernel kernel = kernel_of("kernel void k(global uint *values, global uint *optional) {\n"
                                 "    values[get_global_id(0)] = optional ? 3 : 7;\n"
                                 "}\n", "");
    cl_mem buffer = buffer_of(0);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    launch(queue, kernel, NULL);
    expect_buffer(queue, buffer, 7);
    cl_kernel clone = CREATE(clCloneKernel, kernel);
    cl_mem second = buffer_of(0);
    CHECK(clSetKernelArg(clone, 0, sizeof second, &second));
    launch(queue, clone, NULL);
    expect_buffer(queue, second, 7);
    pass();
}
