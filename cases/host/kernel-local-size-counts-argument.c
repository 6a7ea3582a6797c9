/*+++
title = "A kernel's use of local memory includes the size that was set for a local argument"
about = """
Programs compare this figure with the device's limit. Any overhead passes."""
spec = "OpenCL API: Kernel Object Queries"
tags = ["local-memory", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_kernel kernel = kernel_of("kernel void k(global uint *values, local uint *shared) {\n"
                                 "    shared[get_local_id(0)] = values[get_global_id(0)];\n"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "    values[get_global_id(0)] = shared[0];\n"
                                 "}\n", "");
    CHECK(clSetKernelArg(kernel, 1, 512, NULL));
    cl_ulong used = 0;
    CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used,
                                   NULL));
    expect(used >= 512, "the kernel uses %u bytes, although its argument has 512", (unsigned)used);
    pass();
}
