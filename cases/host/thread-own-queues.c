/*+++
title = "Four threads launch kernels of one program, each on its own queue"
about = """
Each thread has its own kernel object and buffers, since setting arguments is the one thing that \
is not thread-safe."""
spec = "OpenCL API: Multiple Host Threads; OpenCL API: Shared OpenCL Objects"
tags = ["threads"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_program program;

static void *work(void *argument) {
    cl_uint number = *(cl_uint *)argument;
    cl_command_queue own = CREATE(clCreateCommandQueue, context, device, 0);
    cl_kernel kernel = CREATE(clCreateKernel, program, "k");
    for (cl_uint turn = 0; turn < 20; turn++) {
        cl_mem buffer = buffer_of(turn);
        CHECK(clReleaseEvent(append(own, kernel, buffer, number, NULL)));
        expect_buffer(own, buffer, turn * 10 + number);
        CHECK(clReleaseMemObject(buffer));
    }
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(own));
    return NULL;
}

int main(void) {
    start();
    program = build(program_of(APPEND_SOURCE), "");
    on_four_threads(work);
    pass();
}
