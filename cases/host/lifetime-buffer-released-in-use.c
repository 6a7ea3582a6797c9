/*+++
title = "A buffer that is released while commands still use it lives until they finish"
about = """
New buffers are made at once, so that memory which was freed too early gets other values."""
spec = "OpenCL API: Retaining and Releasing Memory Objects"
tags = ["lifetime"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_mem target = buffer_of(0);
    cl_mem released = buffer_of(1);
    append(queue, kernel, released, 2, NULL);
    CHECK(clEnqueueCopyBuffer(queue, released, target, 0, 0, BYTES, 0, NULL, NULL));
    CHECK(clReleaseMemObject(released));
    for (int i = 0; i < 8; i++) buffer_of(9);
    expect_buffer(queue, target, 12);
    pass();
}
