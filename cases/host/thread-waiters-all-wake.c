/*+++
title = "Four threads that wait for one user event all wake when it is complete"
about = """
None may return early, and a driver that wakes only one leaves the others waiting for ever."""
spec = "OpenCL API: Multiple Host Threads; OpenCL API: Event Objects"
tags = ["threads", "user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_event gate;

static void *work(void *argument) {
    (void)argument;
    CHECK(clWaitForEvents(1, &gate));
    expect(gate_is_open, "clWaitForEvents returned before the user event was complete");
    return NULL;
}

int main(void) {
    start();
    gate = CREATE(clCreateUserEvent, context);
    open_later(gate);
    on_four_threads(work);
    pass();
}
