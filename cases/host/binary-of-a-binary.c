/*+++
title = "The binary of a program that was itself loaded from a binary runs"
about = """
The two binaries need not be equal, but both must hold the kernel."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Program Object Queries"
tags = ["binary"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_program first = build(program_of(STORE_SOURCE("7")), "");
    cl_program second = build(load(binary_of(first)), "");
    cl_program third = build(load(binary_of(second)), "");
    expect_stores(third, 7);
    pass();
}
