/*+++
title = "A build's callback is called once, and finds the build finished"
about = """
The build may run in the call or after it. Either way its status must be visible from the \
callback."""
spec = "OpenCL API: Building Program Executables"
tags = ["event", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int calls;

static void CL_CALLBACK inspect(cl_program program, void *data) {
    cl_build_status status;
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
    expect(status == CL_BUILD_SUCCESS, "in the callback, the build has status %d", status);
    expect(data == &calls, "the callback was handed other user data");
    calls++;
}

int main(void) {
    start();
    cl_program program = program_of(STORE_SOURCE("7"));
    CHECK(clBuildProgram(program, 1, &device, "", inspect, &calls));
    /* A build may take long, so only the case's deadline ends this wait. */
    while (calls == 0) usleep(5000);
    expect_stores(program, 7);
    await_calls(&calls, 1, "the callback");
    pass();
}
