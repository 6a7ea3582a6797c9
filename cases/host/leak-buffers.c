/*+++
title = "Released buffers give their memory back"
about = """
Each round writes 24 buffers of 1 MiB, and the process may grow by half of that. Only the host's \
memory is seen, and no clause says when it returns to the system."""
spec = "OpenCL API: Retaining and Releasing Memory Objects"
tags = ["leak", "weakness"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define SIZE (1 << 20)
#define BUFFERS 24

static unsigned char bytes[SIZE];

static void use_buffers(void) {
    for (int i = 0; i < BUFFERS; i++) {
        cl_mem buffer = CREATE(clCreateBuffer, context, 0, SIZE, NULL);
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, bytes, 0, NULL, NULL));
        CHECK(clReleaseMemObject(buffer));
        CHECK(clFinish(queue));
    }
}

int main(void) {
    start();
    expect_no_leak(use_buffers, BUFFERS * SIZE / 2 / 1024, "its buffers");
    pass();
}
