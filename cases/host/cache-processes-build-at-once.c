/*+++
title = "Three processes that build the same source at once all get a working kernel"
about = """
They share an empty cache, as the ranks of a parallel job do. A fourth build then uses what they \
left."""
spec = "OpenCL API: Building Program Executables"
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

static void build_and_run(void) {
    expect_stores(build(program_of(STORE_SOURCE("7")), ""), 7);
}

int main(void) {
    pid_t children[3];
    for (int i = 0; i < 3; i++) children[i] = start_child(build_and_run);
    for (int i = 0; i < 3; i++) await_child(children[i]);
    start();
    build_and_run();
    pass();
}
