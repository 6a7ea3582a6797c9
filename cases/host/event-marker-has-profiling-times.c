/*+++
title = "A marker's profiling times are later than those of a read that finished before it"
about = """
Programs time a stretch of commands by putting markers around it."""
spec = "OpenCL API: Profiling Operations on Memory Objects and Kernels"
tags = ["event", "profiling", "marker"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_ulong time_of(cl_event event, cl_profiling_info name) {
    cl_ulong time = 0;
    CHECK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

int main(void) {
    start();
    need(DEVICE_INFO(size_t, CL_DEVICE_PROFILING_TIMER_RESOLUTION) <= 1000000, "a finer timer");
    cl_command_queue timed =
        CREATE(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
    cl_uint values[ITEMS];
    cl_event read, marker;
    CHECK(clEnqueueReadBuffer(timed, buffer_of(7), CL_TRUE, 0, BYTES, values, 0, NULL, &read));
    CHECK(clFinish(timed));
    /* The pause is far longer than a tick of the device's timer. */
    usleep(20000);
    CHECK(clEnqueueMarkerWithWaitList(timed, 0, NULL, &marker));
    CHECK(clFinish(timed));
    cl_ulong before = time_of(read, CL_PROFILING_COMMAND_QUEUED);
    expect(time_of(marker, CL_PROFILING_COMMAND_END) > before,
           "the marker ended no later than the earlier read was queued");
    expect(time_of(marker, CL_PROFILING_COMMAND_QUEUED) > before,
           "the marker was queued no later than the earlier read");
    pass();
}
