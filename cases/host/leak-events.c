/*+++
title = "Released events give their memory back"
about = """
Each round makes 4000 copies that wait for the one before, and the process may grow by 64 bytes \
for each. A driver that keeps the whole chain grows by more. No clause says when memory returns \
to the system."""
spec = "OpenCL API: Event Objects"
tags = ["leak", "weakness"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define EVENTS 4000

static cl_mem source, target;
static cl_event last;

static void use_events(void) {
    for (int i = 1; i <= EVENTS; i++) {
        cl_event next;
        CHECK(clEnqueueCopyBuffer(queue, source, target, 0, 0, BYTES, 1, &last, &next));
        CHECK(clReleaseEvent(last));
        last = next;
        if (i % 100 == 0) CHECK(clFinish(queue));
    }
}

int main(void) {
    start();
    source = buffer_of(7);
    target = buffer_of(1);
    CHECK(clEnqueueCopyBuffer(queue, source, target, 0, 0, BYTES, 0, NULL, &last));
    expect_no_leak(use_events, EVENTS * 64 / 1024, "its events");
    pass();
}
