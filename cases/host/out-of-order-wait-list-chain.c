/*+++
title = "Launches that each wait for the one before run in order on an out-of-order queue"
about = """
A user event holds the first back until all eight are enqueued."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands"
tags = ["out-of-order"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start_out_of_order();
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_mem buffer = buffer_of(0);
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event last = gate;
    for (cl_uint digit = 1; digit <= 8; digit++) last = append(queue, kernel, buffer, digit, last);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &last));
    expect_buffer(queue, buffer, 12345678);
    pass();
}
