/*+++
title = "A program with no kernel builds, and so does its binary"
about = """
Conditional compilation can leave a program with only helpers. It is valid, and a cache of \
binaries stores and reloads it like any other."""
spec = "OpenCL API: Building Program Executables; OpenCL API: Creating Program Objects"
tags = ["binary"]
build.via = "binary"
+++*/
int helper(int x) {
    return x + 1;
}
