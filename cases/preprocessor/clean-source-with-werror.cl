/*+++
title = "A clean kernel builds with -Werror"
about = "Warnings in the driver's own headers or options must not fail the user's build."
spec = "OpenCL API: Options to Request or Suppress Warnings"
tags = ["options"]
build.options = "-Werror"

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]
+++*/
kernel void k(global int *out) {
    out[0] = 1;
}
