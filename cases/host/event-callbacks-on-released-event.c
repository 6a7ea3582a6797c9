/*+++
title = "Sixteen callbacks on an event that was released early are each called once"
about = """
The event lives until its command has finished. A user event holds the command back until the \
callbacks are set and the event is released."""
spec = "OpenCL API: Event Objects"
tags = ["event", "callback", "user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int calls[16];

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(1), buffer_of(2), 0, 0, BYTES, 1, &gate, &done));
    for (int i = 0; i < 16; i++) CHECK(clSetEventCallback(done, CL_COMPLETE, count_call, &calls[i]));
    CHECK(clReleaseEvent(done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    for (int i = 0; i < 16; i++) await_calls(&calls[i], 1, "one of the callbacks");
    pass();
}
