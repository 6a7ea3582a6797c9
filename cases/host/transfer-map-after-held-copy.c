/*+++
title = "A non-blocking map shows what an earlier command wrote, once its event is complete"
about = """
The map is enqueued while the copy before it still waits for a user event. What the host then \
writes must reach the buffer."""
spec = "OpenCL API: Mapping Buffer Objects; OpenCL API: Unmapping Mapped Memory Objects"
tags = ["non-blocking", "map"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_mem buffer = buffer_of(1);
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event mapped;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), buffer, 0, 0, BYTES, 1, &gate, NULL));
    open_later(gate);
    cl_uint *values = CREATE(clEnqueueMapBuffer, queue, buffer, CL_FALSE,
                             CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, &mapped);
    CHECK(clWaitForEvents(1, &mapped));
    expect_values(values, 7, "the mapped region");
    set_values(values, 8);
    CHECK(clEnqueueUnmapMemObject(queue, buffer, values, 0, NULL, NULL));
    expect_buffer(queue, buffer, 8);
    pass();
}
