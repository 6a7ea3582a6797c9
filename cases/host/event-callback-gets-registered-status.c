/*+++
title = "A callback is handed the status that it was registered for"
about = """
The event is already complete, so its own status is past two of the three. The argument must \
still equal the registered one. Older versions of the specification are less clear, so the case \
asks for 3.0."""
spec = "OpenCL API: Event Objects"
tags = ["event", "callback"]
requires.opencl = "3.0"
+++*/
#include "host.h"

static cl_int statuses[3] = {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE};
static atomic_int calls;

static void CL_CALLBACK compare(cl_event event, cl_int status, void *data) {
    (void)event;
    cl_int registered = *(cl_int *)data;
    expect(status == registered, "a callback was handed another status than it was registered for");
    calls++;
}

int main(void) {
    start();
    need(device_version >= 30, "OpenCL 3.0");
    cl_event done;
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(1), buffer_of(2), 0, 0, BYTES, 0, NULL, &done));
    CHECK(clFinish(queue));
    for (int i = 0; i < 3; i++) CHECK(clSetEventCallback(done, statuses[i], compare, &statuses[i]));
    CHECK(clReleaseEvent(done));
    await_calls(&calls, 3, "the callback");
    pass();
}
