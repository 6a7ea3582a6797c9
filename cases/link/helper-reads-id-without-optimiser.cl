/*+++
title = "A helper can ask for the global id under -cl-opt-disable"
about = "Without the optimiser the helper is not inlined, so the call of the built-in stays in a function of its own."
spec = "OpenCL C: Work-Item Functions; OpenCL API: Optimization Options"
tags = ["options", "generated"]
build.options = "-cl-opt-disable"
launch = [{ kernel = "k", global = [1], local = [1], args = [{ buffer = "uint", len = 1, expect = [7] }] }]
+++*/
void helper0(global uint *out) { out[get_global_id(0)] = 7u; }
kernel void k(global uint *out) {
    helper0(out);
}
