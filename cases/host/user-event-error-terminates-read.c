/*+++
title = "A user event that is set to an error terminates the read that waits for it"
about = """
The read's callback must be handed an error, and the read must not happen. What calls on the \
context return afterwards is the driver's choice, so none is judged."""
spec = "OpenCL API: Event Objects"
tags = ["user-event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_uint values[ITEMS];
static atomic_int calls;

static void CL_CALLBACK inspect(cl_event event, cl_int status, void *data) {
    (void)event;
    (void)data;
    expect(status < 0, "the terminated read's callback was handed status %d", status);
    calls++;
}

int main(void) {
    start();
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueReadBuffer(queue, buffer_of(7), CL_FALSE, 0, BYTES, values, 1, &gate, &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, inspect, NULL));
    CHECK(clSetUserEventStatus(gate, -1));
    clFlush(queue);
    clReleaseEvent(done);
    await_calls(&calls, 1, "the terminated read's callback");
    expect_values(values, 0, "the terminated read's target");
    pass();
}
