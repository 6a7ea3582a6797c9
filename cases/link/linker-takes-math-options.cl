/*+++
title = "clLinkProgram accepts the math options that the specification lists for it"
about = """
These options may be given when linking an executable. -enable-link-options only decides whether \
they reach into a library. The kernel has no floating point, so they cannot change its result."""
spec = "OpenCL API: Program Linking Options"
tags = ["options", "units"]
requires.opencl = "1.2"
build.via = "link"
build.link_options = "-cl-denorms-are-zero -cl-no-signed-zeros -cl-fast-relaxed-math"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [9] },
]
+++*/
kernel void k(global int *out) {
    out[0] = 9;
}
