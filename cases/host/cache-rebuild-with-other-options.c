/*+++
title = "A program that is built again with other options gets the new kernel"
about = """
The macro is 1, then 2, then 1 again, so the last build can come from the cache. No kernel \
object is attached during a build."""
spec = "OpenCL API: Building Program Executables; OpenCL API: Preprocessor Options"
tags = ["cache", "options"]
requires.opencl = "1.2"

[env]
POCL_KERNEL_CACHE = "1"
CUDA_CACHE_DISABLE = "0"
CUDA_CACHE_PATH = "cuda-cache"
MESA_SHADER_CACHE_DISABLE = "false"
MESA_GLSL_CACHE_DISABLE = "false"
NEO_CACHE_PERSISTENT = "1"
AMD_COMGR_CACHE = "1"
OCL_CODE_CACHE_ENABLE = "1"
+++*/
#include "host.h"

/* A finished launch may hold its kernel for a moment longer, and the build is refused meanwhile. */
static cl_program rebuild(cl_program program, const char *options) {
    cl_int error = CL_INVALID_OPERATION;
    for (int naps = 0; naps < 1000 && error == CL_INVALID_OPERATION; naps++) {
        usleep(5000);
        error = clBuildProgram(program, 1, &device, options, NULL, NULL);
    }
    check(error, "clBuildProgram");
    return program;
}

int main(void) {
    start();
    cl_program program = program_of(STORE_SOURCE("VALUE"));
    expect_stores(build(program, "-DVALUE=1"), 1);
    expect_stores(rebuild(program, "-DVALUE=2"), 2);
    expect_stores(rebuild(program, "-DVALUE=1"), 1);
    pass();
}
