/*+++
title = "The source of a blocking write can be overwritten as soon as the call returns"
about = """
The write waits for a user event. A driver may wait in the call or take a copy of the data."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_uint values[ITEMS];

int main(void) {
    start();
    cl_mem buffer = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    set_values(values, 7);
    open_later(gate);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, values, 1, &gate, NULL));
    set_values(values, 9);
    expect_buffer(queue, buffer, 7);
    pass();
}
