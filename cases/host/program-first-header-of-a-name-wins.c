/*+++
title = "Of two embedded headers with one name, the first is included"
about = """
A program can so put its own version of a header ahead of a library's."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
tags = ["units"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_LINKER_AVAILABLE), "a linker");
    cl_program headers[2] = {program_of("#define VALUE 1\n"), program_of("#define VALUE 2\n")};
    const char *names[2] = {"value.h", "value.h"};
    cl_program unit = program_of("#include \"value.h\"\n" STORE_SOURCE("VALUE"));
    CHECK(clCompileProgram(unit, 1, &device, "", 2, headers, names, NULL, NULL));
    expect_stores(CREATE(clLinkProgram, context, 1, &device, "", 1, &unit, NULL, NULL), 1);
    pass();
}
