/*+++
title = "A linked library reports the options that it was linked with"
about = """
CL_PROGRAM_BUILD_OPTIONS gives the options of the last build, compilation or link. Any text \
that contains the option passes."""
spec = "OpenCL API: Program Object Queries"
tags = ["units", "options", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_LINKER_AVAILABLE), "a linker");
    cl_program unit = program_of("uint seven(void) { return 7; }");
    CHECK(clCompileProgram(unit, 1, &device, "", 0, NULL, NULL, NULL, NULL));
    cl_program library =
        CREATE(clLinkProgram, context, 1, &device, "-create-library", 1, &unit, NULL, NULL);
    char options[1024] = "";
    CHECK(clGetProgramBuildInfo(library, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options - 1,
                                options, NULL));
    expect(strstr(options, "-create-library") != NULL, "the options lack -create-library");
    pass();
}
