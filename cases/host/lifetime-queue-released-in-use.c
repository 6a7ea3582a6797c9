/*+++
title = "The commands of a released queue still finish"
about = """
The release flushes the queue, which is deleted only when its commands are done."""
spec = "OpenCL API: Command-Queues; OpenCL API: Flush and Finish"
tags = ["lifetime"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_command_queue released = CREATE(clCreateCommandQueue, context, device, 0);
    cl_mem target = buffer_of(1);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(released, buffer_of(7), target, 0, 0, BYTES, 0, NULL, &done));
    CHECK(clReleaseCommandQueue(released));
    CHECK(clWaitForEvents(1, &done));
    expect_buffer(queue, target, 7);
    pass();
}
