/*+++
title = "Waiting for a command that a user event has terminated returns an error"
about = """
clWaitForEvents has an error code for this, but the specification also lets a driver define what \
calls do once a command has been terminated. Any error passes."""
spec = "OpenCL API: Event Objects"
tags = ["user-event", "weakness"]
timeout = 10
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), buffer_of(1), 0, 0, BYTES, 1, &gate, &done));
    CHECK(clSetUserEventStatus(gate, -1));
    cl_int error = clWaitForEvents(1, &done);
    expect(error != CL_SUCCESS, "clWaitForEvents reports success for a terminated copy");
    pass();
}
