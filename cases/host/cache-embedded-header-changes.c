/*+++
title = "Two compilations of one source see their own embedded headers"
about = """
The headers have the same name and length, and are handed to clCompileProgram."""
spec = "OpenCL API: Separate Compilation and Linking of Programs"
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

static cl_program link_with_header(const char *text) {
    const char *name = "value.h";
    cl_program header = program_of(text);
    cl_program unit = program_of("#include \"value.h\"\n"
                                 STORE_SOURCE("VALUE"));
    CHECK(clCompileProgram(unit, 1, &device, "", 1, &header, &name, NULL, NULL));
    return CREATE(clLinkProgram, context, 1, &device, "", 1, &unit, NULL, NULL);
}

int main(void) {
    start();
    need(DEVICE_INFO(cl_bool, CL_DEVICE_LINKER_AVAILABLE), "a linker");
    expect_stores(link_with_header("#define VALUE 1\n"), 1);
    expect_stores(link_with_header("#define VALUE 2\n"), 2);
    pass();
}
