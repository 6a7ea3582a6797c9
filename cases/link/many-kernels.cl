/*+++
title = "The first, a middle and the last of 100 kernels are each found by name"
about = """
Libraries generate one kernel for each variant, with names that are prefixes of each other. Each \
kernel stores its own number."""
spec = "OpenCL API: Creating Kernel Objects"
tags = ["large-source", "names"]
build.append = { text = "kernel void variant{i}(global int *out) { store(out, {i}); }\n", repeat = 100, from = 1 }

[[launch]]
kernel = "variant1"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [1] },
]

[[launch]]
kernel = "variant10"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [10] },
]

[[launch]]
kernel = "variant100"
global = [1]
args = [
  { buffer = "int", len = 1, expect = [100] },
]
+++*/
void store(global int *out, int value) {
    out[0] = value;
}
