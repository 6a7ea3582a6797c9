/*+++
title = "Four threads write and read their own buffers through one queue"
about = """
Enqueueing is thread-safe, and an in-order queue keeps each thread's write before its read."""
spec = "OpenCL API: Multiple Host Threads"
tags = ["threads"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static void *work(void *argument) {
    cl_uint number = *(cl_uint *)argument;
    cl_mem buffer = buffer_of(0);
    cl_uint sent[ITEMS];
    cl_uint received[ITEMS];
    for (cl_uint turn = 0; turn < 200; turn++) {
        set_values(sent, turn * 10 + number);
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, sent, 0, NULL, NULL));
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, received, 0, NULL, NULL));
        expect(memcmp(sent, received, BYTES) == 0, "a thread read other values than it wrote");
    }
    return NULL;
}

int main(void) {
    start();
    on_four_threads(work);
    pass();
}
