/*+++
title = "A program-scope struct may be initialised with a pointer into the middle of an array"
about = "The address has an offset, and is itself at an offset in the struct."
spec = "OpenCL C: Usage for Declaration Scopes and Variable Types; OpenCL C: Initialization"
tags = ["program-scope", "relocation"]
build.options = "-cl-std=CL3.0"
requires.opencl = "3.0"
requires.extensions = ["__opencl_c_program_scope_global_variables"]

[[launch]]
kernel = "k"
global = [1]
args = [
  { buffer = "int", data = [1], expect = [5] },
]
+++*/
global int primes[3] = {2, 3, 5};
global struct { char tag; global int *at; } view = {1, primes + 1};

kernel void k(global int *v) {
    *v = view.at[*v];
}
