/*+++
title = "clFinish waits for every command of an out-of-order queue"
about = """
The first of eight independent reads waits for a user event, so the last to be enqueued need not \
be the last to finish."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands; OpenCL API: Flush and Finish"
tags = ["out-of-order"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start_out_of_order();
    static cl_uint values[8][ITEMS];
    cl_event gate = CREATE(clCreateUserEvent, context);
    CHECK(clEnqueueReadBuffer(queue, buffer_of(1), CL_FALSE, 0, BYTES, values[0], 1, &gate, NULL));
    for (int i = 1; i < 8; i++)
        CHECK(clEnqueueReadBuffer(queue, buffer_of(i + 1), CL_FALSE, 0, BYTES, values[i], 0, NULL, NULL));
    open_later(gate);
    CHECK(clFinish(queue));
    expect(gate_is_open, "clFinish returned before the first read could start");
    for (int i = 0; i < 8; i++) expect_values(values[i], i + 1, "a read's target");
    pass();
}
