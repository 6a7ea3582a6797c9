/*+++
title = "A callback that is set on a finished command is called"
about = """
An application cannot know whether a command has just finished. Every callback must be called \
before its event is destroyed, so the program releases all that could keep the event alive."""
spec = "OpenCL API: Event Objects"
tags = ["event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int calls;

int main(void) {
    start();
    cl_uint values[ITEMS];
    cl_mem buffer = buffer_of(1);
    cl_event done;
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, values, 0, NULL, &done));
    CHECK(clFinish(queue));
    CHECK(clSetEventCallback(done, CL_COMPLETE, count_call, &calls));
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    await_calls(&calls, 1, "the callback");
    pass();
}
