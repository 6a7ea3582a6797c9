/*+++
title = "The callback of a flushed marker is called though nobody waits for the marker"
about = """
The marker is the queue's only command, and waits for a user event that is complete. Without the \
flush, the specification would leave the outcome open."""
spec = "OpenCL API: Event Objects; OpenCL API: Markers, Barriers and Waiting for Events; OpenCL API: Flush and Finish"
tags = ["event", "callback", "marker"]
refs = ["https://github.com/KhronosGroup/OpenCL-Docs/issues/1067"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int calls;

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event marker;
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    CHECK(clSetEventCallback(marker, CL_COMPLETE, count_call, &calls));
    CHECK(clFlush(queue));
    await_calls(&calls, 1, "the marker's callback");
    pass();
}
