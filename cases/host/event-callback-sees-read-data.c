/*+++
title = "The callback of a non-blocking read finds the data in place"
about = """
CL_COMPLETE means that the transfer has finished, so the callback may use the data."""
spec = "OpenCL API: Event Objects; OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["event", "callback", "non-blocking"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_uint values[ITEMS];
static atomic_int calls;

static void CL_CALLBACK inspect(cl_event event, cl_int status, void *data) {
    (void)event;
    expect(status == CL_COMPLETE, "the callback was handed status %d", status);
    expect_values(data, 7, "in the callback, the read's target");
    calls++;
}

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueReadBuffer(queue, buffer_of(7), CL_FALSE, 0, BYTES, values, 1, &gate, &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, inspect, values));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    await_calls(&calls, 1, "the callback");
    pass();
}
