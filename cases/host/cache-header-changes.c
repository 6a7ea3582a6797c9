/*+++
title = "A build sees that an included file has changed since an earlier process built the same source"
about = """
The source and the options are the same, and the file keeps its size. A cache that looks only at \
those returns the old kernel."""
spec = "OpenCL API: Preprocessor Options; C99 §6.10.2 Source file inclusion"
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

static void build_with_header(cl_uint value) {
    FILE *header = fopen("value.h", "w");
    need(header != NULL, "a folder that it can write to");
    fprintf(header, "#define VALUE %u\n", value);
    need(fclose(header) == 0, "room for a file");

    char folder[1024];
    char options[1100];
    need(getcwd(folder, sizeof folder) && !strchr(folder, ' '), "a short path without spaces");
    snprintf(options, sizeof options, "-I %s", folder);
    const char *source = "#include \"value.h\"\n"
                         STORE_SOURCE("VALUE");
    expect_stores(build(program_of(source), options), value);
}

static void fill_cache(void) {
    build_with_header(1);
}

int main(void) {
    await_child(start_child(fill_cache));
    start();
    build_with_header(2);
    pass();
}
