/*+++
title = "A fill keeps its pattern though the host overwrites it after the call"
about = """
The pattern's memory may be reused once the call returns. A user event holds the fill back until \
then."""
spec = "OpenCL API: Filling Buffer Objects"
tags = ["non-blocking"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_uint pattern = 7;

int main(void) {
    start();
    cl_mem buffer = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    CHECK(clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, BYTES, 1, &gate, NULL));
    pattern = 9;
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_buffer(queue, buffer, 7);
    pass();
}
