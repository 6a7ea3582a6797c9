/*+++
title = "A queue goes on once a barrier's callback completes the user event that it waits for"
about = """
This is how a library puts a step of the host's into a queue. It is done twice between a write \
and a read. No clause says that a callback must come before later commands of the same flush \
have finished."""
spec = "OpenCL API: Event Objects; OpenCL API: Markers, Barriers and Waiting for Events"
tags = ["event", "callback", "user-event", "weakness"]
refs = ["https://github.com/intel/compute-runtime/issues/869"]
timeout = 6
requires.opencl = "1.2"
+++*/
#include "host.h"

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate) {
    (void)event;
    (void)status;
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void enqueue_host_step(void) {
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event reached;
    CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, &reached));
    CHECK(clSetEventCallback(reached, CL_COMPLETE, open_gate, gate));
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
}

int main(void) {
    start();
    cl_uint values[ITEMS];
    set_values(values, 7);
    cl_mem buffer = buffer_of(1);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, values, 0, NULL, NULL));
    enqueue_host_step();
    enqueue_host_step();
    CHECK(clFlush(queue));
    expect_buffer(queue, buffer, 7);
    pass();
}
