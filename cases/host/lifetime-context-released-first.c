/*+++
title = "A queue and its buffers work after their context has been released"
about = """
A context is deleted only when the objects in it are released too. A garbage collector releases \
them in any order."""
spec = "OpenCL API: Contexts"
tags = ["lifetime"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_mem source = buffer_of(7);
    cl_mem target = buffer_of(1);
    CHECK(clReleaseContext(context));
    CHECK(clEnqueueCopyBuffer(queue, source, target, 0, 0, BYTES, 0, NULL, NULL));
    expect_buffer(queue, target, 7);
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseMemObject(source));
    CHECK(clReleaseMemObject(target));
    pass();
}
