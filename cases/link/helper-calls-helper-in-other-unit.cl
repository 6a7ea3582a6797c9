/*+++
title = "A function of another unit can call a second one that has a barrier"
about = "The kernel sees only the first function. The only work-item has the id 0, so nothing is printed."
spec = "OpenCL API: clLinkProgram; OpenCL C: Synchronization Functions"
tags = ["units", "barrier", "generated"]
requires.opencl = "1.2"
build.via = "link"
build.units = ["void helper1(void) { barrier(CLK_LOCAL_MEM_FENCE); }\nvoid helper0(void) {\n    if ((uint)get_local_id(0)) printf(\"\\n\");\n    helper1();\n}\n"]
launch = [{ kernel = "k", global = [1], local = [1], args = [{ buffer = "uint", len = 1, expect = [4] }] }]
+++*/
void helper0(void);
kernel void k(global uint *out) {
    helper0();
    out[get_global_id(0)] = 4u;
}
