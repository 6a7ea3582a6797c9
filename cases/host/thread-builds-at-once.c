/*+++
title = "Four threads build programs at once, and each gets its own"
about = """
The sources are the same, and only a macro in the options differs. The kernels are launched \
afterwards, from one thread."""
spec = "OpenCL API: Multiple Host Threads; OpenCL API: Building Program Executables"
tags = ["threads"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_program programs[4];

static void *work(void *argument) {
    cl_uint number = *(cl_uint *)argument;
    char options[32];
    snprintf(options, sizeof options, "-DVALUE=%u", number);
    programs[number - 1] = build(program_of(STORE_SOURCE("VALUE")), options);
    return NULL;
}

int main(void) {
    start();
    on_four_threads(work);
    for (int i = 0; i < 4; i++) expect_stores(programs[i], i + 1);
    pass();
}
