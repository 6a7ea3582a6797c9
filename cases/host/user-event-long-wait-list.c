/*+++
title = "A copy waits for every one of forty user events"
about = """
All but one in the middle of the list are completed at once, from the last to the first."""
spec = "OpenCL API: Event Objects; OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["user-event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define GATES 40
#define LATE 33

int main(void) {
    start();
    cl_event gates[GATES];
    for (int i = 0; i < GATES; i++) gates[i] = CREATE(clCreateUserEvent, context);
    cl_mem target = buffer_of(1);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), target, 0, 0, BYTES, GATES, gates, &done));
    for (int i = GATES - 1; i >= 0; i--)
        if (i != LATE) CHECK(clSetUserEventStatus(gates[i], CL_COMPLETE));
    open_later(gates[LATE]);
    CHECK(clWaitForEvents(1, &done));
    expect(gate_is_open, "the copy finished before the last user event was complete");
    expect_buffer(queue, target, 7);
    pass();
}
