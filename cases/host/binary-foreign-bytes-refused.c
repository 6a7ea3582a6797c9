/*+++
title = "Bytes that are no binary are refused with an error"
about = """
An application's cache relies on this after a change of driver. The error may come from the load \
or from the build."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Building Program Executables"
tags = ["binary"]
refs = ["https://github.com/intel/compute-runtime/issues/125"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    unsigned char foreign[4096];
    size_t size = sizeof foreign;
    for (size_t i = 0; i < size; i++) foreign[i] = (unsigned char)(i * 37 + 11);
    const unsigned char *bytes = foreign;
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &error);
    if (error == CL_SUCCESS) error = clBuildProgram(program, 1, &device, "", NULL, NULL);
    expect(error == CL_INVALID_BINARY || error == CL_BUILD_PROGRAM_FAILURE,
           "loading and building foreign bytes returned %d, not CL_INVALID_BINARY", error);
    pass();
}
