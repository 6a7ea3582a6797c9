/*+++
title = "A program that was only loaded from a binary has the status CL_BUILD_NONE"
about = """
The status tells of builds, compilations and links of this program object, and there has been \
none."""
spec = "OpenCL API: Program Object Queries"
tags = ["binary", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program loaded = load(binary_of(build(program_of(STORE_SOURCE("7")), "")));
    cl_build_status status = CL_BUILD_ERROR;
    CHECK(clGetProgramBuildInfo(loaded, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                NULL));
    expect(status == CL_BUILD_NONE, "the status is %d, not %d", status, CL_BUILD_NONE);
    pass();
}
