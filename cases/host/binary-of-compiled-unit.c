/*+++
title = "The binary of a compiled unit keeps its type, and links"
about = """
A binary may hold an executable, a compiled unit or a library, and CL_PROGRAM_BINARY_TYPE must \
say which was loaded."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Separate Compilation and Linking of Programs; OpenCL API: Program Object Queries"
tags = ["binary", "units"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_LINKER_AVAILABLE), "a linker");
    cl_program unit = program_of(STORE_SOURCE("7"));
    CHECK(clCompileProgram(unit, 1, &device, "", 0, NULL, NULL, NULL, NULL));
    cl_program loaded = load(binary_of(unit));
    cl_program_binary_type type = 0;
    CHECK(clGetProgramBuildInfo(loaded, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL));
    expect(type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, "the loaded unit has binary type %u", type);
    expect_stores(CREATE(clLinkProgram, context, 1, &device, "", 1, &loaded, NULL, NULL), 7);
    pass();
}
