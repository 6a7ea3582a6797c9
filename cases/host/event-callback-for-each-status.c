/*+++
title = "A callback for each of the three statuses is called once"
about = """
The order of the calls is free, and they may come after clFinish has returned."""
spec = "OpenCL API: Event Objects"
tags = ["event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int submitted, running, complete;

int main(void) {
    start();
    cl_event done = append(queue, kernel_of(APPEND_SOURCE, ""), buffer_of(1), 2, NULL);
    CHECK(clSetEventCallback(done, CL_SUBMITTED, count_call, &submitted));
    CHECK(clSetEventCallback(done, CL_RUNNING, count_call, &running));
    CHECK(clSetEventCallback(done, CL_COMPLETE, count_call, &complete));
    CHECK(clFinish(queue));
    CHECK(clReleaseEvent(done));
    await_calls(&complete, 1, "the callback for CL_COMPLETE");
    await_calls(&running, 1, "the callback for CL_RUNNING");
    await_calls(&submitted, 1, "the callback for CL_SUBMITTED");
    pass();
}
