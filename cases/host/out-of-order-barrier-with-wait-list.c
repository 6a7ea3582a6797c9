/*+++
title = "A barrier with a wait list holds back every later command"
about = """
The barrier waits for a user event, and the two copies after it have no wait list of their own."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands; OpenCL API: Markers, Barriers and Waiting for Events"
tags = ["out-of-order"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start_out_of_order();
    cl_mem target = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event second;
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(3), buffer_of(2), 0, 0, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), target, 0, 0, BYTES, 0, NULL, &second));
    open_later(gate);
    CHECK(clWaitForEvents(1, &second));
    expect(gate_is_open, "a copy finished before the barrier ahead of it");
    expect_buffer(queue, target, 7);
    pass();
}
