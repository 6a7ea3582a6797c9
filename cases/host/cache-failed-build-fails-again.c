/*+++
title = "A build that failed fails again, and leaves nothing that spoils a good one"
about = """
The source holds an #error unless a macro is defined."""
spec = "OpenCL API: Building Program Executables; C99 §6.10.5 Error directive"
tags = ["cache"]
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

static const char *source =
    "#ifndef VALUE\n"
    "#error VALUE is missing\n"
    "#endif\n"
    STORE_SOURCE("VALUE");

static void expect_refusal(const char *which) {
    cl_int error = clBuildProgram(program_of(source), 1, &device, "", NULL, NULL);
    expect(error == CL_BUILD_PROGRAM_FAILURE, "the %s build returned %d, not CL_BUILD_PROGRAM_FAILURE",
           which, error);
}

int main(void) {
    start();
    expect_refusal("first");
    expect_refusal("second");
    expect_stores(build(program_of(source), "-DVALUE=7"), 7);
    expect_refusal("last");
    pass();
}
