/*+++
title = "A loaded binary builds after the host has overwritten its own copy"
about = """
clCreateProgramWithBinary loads the bytes into the program object, so the build cannot depend on \
the caller's memory."""
spec = "OpenCL API: Creating Program Objects"
tags = ["binary"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static struct binary binary;

int main(void) {
    start();
    binary = binary_of(build(program_of(STORE_SOURCE("7")), ""));
    cl_program program = load(binary);
    memset(binary.bytes, 0, binary.size);
    expect_stores(build(program, ""), 7);
    pass();
}
