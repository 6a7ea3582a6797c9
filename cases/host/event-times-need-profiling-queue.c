/*+++
title = "An event of a queue without profiling has no times to give"
about = """
The query must return CL_PROFILING_INFO_NOT_AVAILABLE. A program would otherwise take made-up \
times for real ones."""
spec = "OpenCL API: Profiling Operations on Memory Objects and Kernels"
tags = ["event", "profiling"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_uint values[ITEMS];
    cl_event done;
    CHECK(clEnqueueReadBuffer(queue, buffer_of(7), CL_TRUE, 0, BYTES, values, 0, NULL, &done));
    CHECK(clFinish(queue));
    cl_ulong time;
    cl_int error =
        clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    expect(error == CL_PROFILING_INFO_NOT_AVAILABLE, "the query returned %d, not %d", error,
           CL_PROFILING_INFO_NOT_AVAILABLE);
    pass();
}
