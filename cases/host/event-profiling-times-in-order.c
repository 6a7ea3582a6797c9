/*+++
title = "A launch is queued, submitted, started and ended in that order"
about = """
All four times are readings of the device's one counter. Equal times pass, and no duration is \
judged."""
spec = "OpenCL API: Profiling Operations on Memory Objects and Kernels"
tags = ["event", "profiling"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_ulong time_of(cl_event event, cl_profiling_info name) {
    cl_ulong nanoseconds = 0;
    CHECK(clGetEventProfilingInfo(event, name, sizeof nanoseconds, &nanoseconds, NULL));
    return nanoseconds;
}

int main(void) {
    start();
    cl_command_queue profiled = CREATE(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    cl_event done = append(profiled, kernel_of(APPEND_SOURCE, ""), buffer_of(1), 2, NULL);
    CHECK(clWaitForEvents(1, &done));
    cl_ulong queued = time_of(done, CL_PROFILING_COMMAND_QUEUED);
    cl_ulong submitted = time_of(done, CL_PROFILING_COMMAND_SUBMIT);
    cl_ulong started = time_of(done, CL_PROFILING_COMMAND_START);
    cl_ulong ended = time_of(done, CL_PROFILING_COMMAND_END);
    expect(queued <= submitted, "the launch was submitted before it was queued");
    expect(submitted <= started, "the launch started before it was submitted");
    expect(started <= ended, "the launch ended before it started");
    pass();
}
