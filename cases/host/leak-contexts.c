/*+++
title = "Released contexts give their memory back"
about = """
Each round makes three contexts that write 4 MiB, and the process may grow by half of that. No \
clause says when memory returns to the system."""
spec = "OpenCL API: Contexts"
tags = ["leak", "weakness"]
refs = ["https://github.com/fangq/mmc/issues/127"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define SIZE (4 << 20)
#define CONTEXTS 3

static unsigned char bytes[SIZE];

static void use_contexts(void) {
    for (int i = 0; i < CONTEXTS; i++) {
        cl_context own = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
        cl_command_queue writer = CREATE(clCreateCommandQueue, own, device, 0);
        cl_mem buffer = CREATE(clCreateBuffer, own, 0, SIZE, NULL);
        cl_event done;
        CHECK(clEnqueueWriteBuffer(writer, buffer, CL_TRUE, 0, SIZE, bytes, 0, NULL, &done));
        CHECK(clFinish(writer));
        CHECK(clReleaseEvent(done));
        CHECK(clReleaseMemObject(buffer));
        CHECK(clReleaseCommandQueue(writer));
        CHECK(clReleaseContext(own));
    }
}

int main(void) {
    start();
    need(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= SIZE, "a buffer of 4 MiB");
    expect_no_leak(use_contexts, CONTEXTS * SIZE / 2 / 1024, "its contexts");
    pass();
}
