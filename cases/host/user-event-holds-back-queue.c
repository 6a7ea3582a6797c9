/*+++
title = "A launch that waits for a user event holds back the later launches of an in-order queue"
about = """
The second launch has no wait list. It must neither overtake the first nor finish before the \
event is complete."""
spec = "OpenCL API: Event Objects; OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands"
tags = ["user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_mem buffer = buffer_of(1);
    /* A driver may compile at the first launch, which would outlast the pause. */
    append(queue, kernel, buffer, 2, NULL);
    CHECK(clFinish(queue));

    cl_event gate = CREATE(clCreateUserEvent, context);
    append(queue, kernel, buffer, 3, gate);
    cl_event second = append(queue, kernel, buffer, 4, NULL);
    open_later(gate);
    CHECK(clWaitForEvents(1, &second));
    expect(gate_is_open, "the second launch finished before the user event was complete");
    expect_buffer(queue, buffer, 1234);
    pass();
}
