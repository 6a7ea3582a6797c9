/*+++
title = "A non-blocking write of 32 MiB returns while it waits for a user event"
about = """
The same thread completes the event afterwards, so a driver that blocks in the call never \
returns. The size is meant to exceed a driver's staging memory. The specification only says that \
such a write can return at once."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects; OpenCL API: Event Objects"
tags = ["non-blocking", "user-event", "weakness"]
refs = ["https://github.com/inducer/pyopencl/issues/811"]
timeout = 10
requires.opencl = "1.2"
+++*/
#include "host.h"

#define SIZE (32 << 20)

static unsigned char bytes[SIZE];

int main(void) {
    start();
    need(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= SIZE, "a buffer of 32 MiB");
    memset(bytes, 7, SIZE);
    cl_mem buffer = CREATE(clCreateBuffer, context, 0, SIZE, NULL);
    cl_event gate = CREATE(clCreateUserEvent, context);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, bytes, 1, &gate, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_uint tail[ITEMS] = {0};
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE - BYTES, BYTES, tail, 0, NULL, NULL));
    expect_values(tail, 0x07070707, "the end of the buffer");
    pass();
}
