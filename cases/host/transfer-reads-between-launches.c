/*+++
title = "Non-blocking reads between launches each get the values of their moment"
about = """
A user event holds everything back until it is enqueued, so a read that copies in the call, or \
only at the end, gets other values."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects; OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands"
tags = ["non-blocking"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    static cl_uint values[4][ITEMS];
    const cl_uint wanted[4] = {1, 12, 123, 1234};
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_mem buffer = buffer_of(0);
    cl_event gate = CREATE(clCreateUserEvent, context);
    for (int i = 0; i < 4; i++) {
        append(queue, kernel, buffer, i + 1, gate);
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, values[i], 0, NULL, NULL));
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    for (int i = 0; i < 4; i++) expect_values(values[i], wanted[i], "a read's target");
    pass();
}
