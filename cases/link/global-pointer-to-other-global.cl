/*+++
title = "A program-scope pointer initialised with another variable's address reads that variable"
about = """
A program-scope variable may be initialised with an address constant, which the driver must \
relocate, and it keeps its value between launches. Work-item 0 writes nothing."""
spec = "OpenCL C: Initialization; C99 §6.6 Constant expressions"
tags = ["program-scope", "relocation"]
refs = ["https://github.com/pocl/pocl/issues/1582", "https://github.com/intel/llvm/issues/9662"]
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_program_scope_global_variables"]
build.options = "-cl-std=CL3.0"

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 4, expect = [0, 7, 7, 7] },
]

[[launch]]
kernel = "back"
global = [1]

[[launch]]
kernel = "k"
global = [4]
args = [
  { buffer = "int", len = 4, expect = [0, 6, 6, 6] },
]
+++*/
global int pool[3] = {5, 6, 7};
global int *global cursor = pool + 2;

kernel void k(global int *out) {
    size_t i = get_global_id(0);
    if (i) out[i] = *cursor;
}

kernel void back(void) {
    cursor--;
}
