/*+++
title = "One unit that is linked with two others in turn calls the right one each time"
about = """
The kernel's unit and the link options are the same, and only the helper's body differs."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
tags = ["cache", "units"]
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

static cl_program compile(const char *source) {
    cl_program unit = program_of(source);
    CHECK(clCompileProgram(unit, 1, &device, "", 0, NULL, NULL, NULL, NULL));
    return unit;
}

static cl_program link_pair(cl_program caller, cl_program helper) {
    cl_program units[2] = {caller, helper};
    return CREATE(clLinkProgram, context, 1, &device, "", 2, units, NULL, NULL);
}

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_LINKER_AVAILABLE), "a linker");
    cl_program caller = compile("uint answer(void);\n"
                                STORE_SOURCE("answer()"));
    expect_stores(link_pair(caller, compile("uint answer(void) { return 1; }\n")), 1);
    expect_stores(link_pair(caller, compile("uint answer(void) { return 2; }\n")), 2);
    pass();
}
