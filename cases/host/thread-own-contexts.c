/*+++
title = "Four threads create, use and release contexts at once"
about = """
The threads share nothing but the device."""
spec = "OpenCL API: Multiple Host Threads"
tags = ["threads"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static void *work(void *argument) {
    cl_uint number = *(cl_uint *)argument;
    cl_uint values[ITEMS];
    set_values(values, number);
    for (int turn = 0; turn < 2; turn++) {
        cl_context own = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
        cl_command_queue reader = CREATE(clCreateCommandQueue, own, device, 0);
        cl_mem buffer = CREATE(clCreateBuffer, own, CL_MEM_COPY_HOST_PTR, BYTES, values);
        expect_buffer(reader, buffer, number);
        CHECK(clReleaseMemObject(buffer));
        CHECK(clReleaseCommandQueue(reader));
        CHECK(clReleaseContext(own));
    }
    return NULL;
}

int main(void) {
    start();
    on_four_threads(work);
    pass();
}
