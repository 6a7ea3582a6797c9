/*+++
title = "Launches that take turns on two queues run in the order of their events"
about = """
Each launch waits for the one before it, whose queue has been flushed as the specification \
demands."""
spec = "OpenCL API: Flush and Finish; OpenCL API: Shared OpenCL Objects"
tags = ["event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_command_queue queues[2] = {queue, CREATE(clCreateCommandQueue, context, device, 0)};
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_mem buffer = buffer_of(0);
    cl_event last = NULL;
    for (cl_uint digit = 1; digit <= 8; digit++) {
        last = append(queues[digit % 2], kernel, buffer, digit, last);
        CHECK(clFlush(queues[digit % 2]));
    }
    CHECK(clWaitForEvents(1, &last));
    expect_buffer(queue, buffer, 12345678);
    pass();
}
