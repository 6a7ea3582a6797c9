/*+++
title = "A binary that one process saved runs in another"
about = """
This is an application's own cache. The second process has never seen the source, and builds \
with the same options."""
spec = "OpenCL API: Creating Program Objects; OpenCL API: Building Program Executables"
tags = ["binary"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static void save(void) {
    struct binary binary = binary_of(build(program_of(STORE_SOURCE("VALUE")), "-DVALUE=7"));
    FILE *file = fopen("program.bin", "wb");
    need(file != NULL, "a folder that it can write to");
    need(fwrite(binary.bytes, binary.size, 1, file) == 1 && fclose(file) == 0, "room for a file");
}

static struct binary read_saved(void) {
    FILE *file = fopen("program.bin", "rb");
    need(file && fseek(file, 0, SEEK_END) == 0, "a file that it can read back");
    struct binary binary;
    binary.size = ftell(file);
    binary.bytes = malloc(binary.size);
    rewind(file);
    need(binary.bytes && fread(binary.bytes, binary.size, 1, file) == 1, "a file that it can read back");
    fclose(file);
    return binary;
}

int main(void) {
    await_child(start_child(save));
    start();
    expect_stores(build(load(read_saved()), "-DVALUE=7"), 7);
    pass();
}
