/*+++
title = "A callback can enqueue and flush the next command"
about = """
The specification recommends this in place of a blocking call. Each of five callbacks copies the \
values one buffer further."""
spec = "OpenCL API: Event Objects; OpenCL API: Flush and Finish"
tags = ["event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define STEPS 5

static cl_mem buffers[STEPS + 1];
static atomic_int calls;

static void CL_CALLBACK copy_onwards(cl_event event, cl_int status, void *source);

static void enqueue_copy(cl_mem *source, cl_event gate) {
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, source[0], source[1], 0, 0, BYTES,
                              gate ? 1 : 0, gate ? &gate : NULL, &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, copy_onwards, source + 1));
}

static void CL_CALLBACK copy_onwards(cl_event event, cl_int status, void *source) {
    (void)event;
    expect(status == CL_COMPLETE, "the callback was handed status %d", status);
    if (source != &buffers[STEPS]) {
        enqueue_copy(source, NULL);
        CHECK(clFlush(queue));
    }
    calls++;
}

int main(void) {
    start();
    for (int i = 0; i <= STEPS; i++) buffers[i] = buffer_of(7 + i);
    cl_event gate = CREATE(clCreateUserEvent, context);
    enqueue_copy(buffers, gate);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFlush(queue));
    await_calls(&calls, STEPS, "the callback");
    expect_buffer(queue, buffers[STEPS], 7);
    pass();
}
