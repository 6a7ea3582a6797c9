/*+++
title = "clFlush returns while a command waits for a user event"
about = """
The same thread completes the event after the flush, so a flush that waits for the command never \
ends. No clause says outright that it must not wait."""
spec = "OpenCL API: Event Objects; OpenCL API: Flush and Finish"
tags = ["user-event", "weakness"]
timeout = 6
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_mem target = buffer_of(1);
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), target, 0, 0, BYTES, 1, &gate, NULL));
    CHECK(clFlush(queue));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_buffer(queue, target, 7);
    pass();
}
