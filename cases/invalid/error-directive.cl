/*+++
title = "#error stops the build"
about = "Programs guard their configuration with it."
spec = "C99 §4 Conformance; C99 §6.10.5 Error directive"
tags = ["preprocessor"]
build.expect = "error"
+++*/
#ifndef TILE
#error TILE must be defined
#endif

kernel void k(global int *out) {
    out[0] = 1;
}
