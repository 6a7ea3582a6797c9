/*+++
title = "A barrier without a wait list orders the commands before and after it"
about = """
The first copy waits for a user event. Only the barrier keeps the second from taking the old \
values."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands; OpenCL API: Markers, Barriers and Waiting for Events"
tags = ["out-of-order"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start_out_of_order();
    cl_mem middle = buffer_of(2);
    cl_mem target = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), middle, 0, 0, BYTES, 1, &gate, NULL));
    CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(queue, middle, target, 0, 0, BYTES, 0, NULL, &done));
    open_later(gate);
    CHECK(clWaitForEvents(1, &done));
    expect(gate_is_open, "the copy after the barrier finished before the one ahead of it could start");
    expect_buffer(queue, target, 7);
    pass();
}
