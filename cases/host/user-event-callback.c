/*+++
title = "A user event's callback is called when the event is completed, and not before"
about = """
The event belongs to no queue, so there is nothing to flush."""
spec = "OpenCL API: Event Objects"
tags = ["user-event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int calls;

int main(void) {
    start();
    cl_event event = CREATE(clCreateUserEvent, context);
    CHECK(clSetEventCallback(event, CL_COMPLETE, count_call, &calls));
    usleep(50000);
    expect(calls == 0, "the callback was called before the event was complete");
    CHECK(clSetUserEventStatus(event, CL_COMPLETE));
    CHECK(clReleaseEvent(event));
    await_calls(&calls, 1, "the callback");
    pass();
}
