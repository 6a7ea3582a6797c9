/*+++
title = "A flushed command completes while the host only polls its status"
about = """
A flush issues the command to the device. No blocking call is needed for it to finish."""
spec = "OpenCL API: Event Objects; OpenCL API: Flush and Finish"
tags = ["event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_mem target = buffer_of(1);
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(7), target, 0, 0, BYTES, 0, NULL, &done));
    CHECK(clFlush(queue));
    for (int naps = 0; naps < 1000 && status_of(done) > CL_COMPLETE; naps++) usleep(5000);
    cl_int status = status_of(done);
    expect(status == CL_COMPLETE, "the flushed copy stays at status %d", status);
    expect_buffer(queue, target, 7);
    pass();
}
