/*+++
title = "A marker without a wait list waits for all earlier commands"
about = """
The first of two independent copies waits for a user event, so it is not enough to wait for the \
latest."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands; OpenCL API: Markers, Barriers and Waiting for Events"
tags = ["out-of-order", "marker"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start_out_of_order();
    cl_mem target = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event marker;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), target, 0, 0, BYTES, 1, &gate, NULL));
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(3), buffer_of(2), 0, 0, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    open_later(gate);
    CHECK(clWaitForEvents(1, &marker));
    expect(gate_is_open, "the marker finished before an earlier copy could start");
    expect_buffer(queue, target, 7);
    pass();
}
