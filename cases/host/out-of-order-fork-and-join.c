/*+++
title = "A kernel that waits for two branches sees the results of both"
about = """
A fill feeds two copies. Each is changed by a launch of its own, and a last launch adds them up."""
spec = "OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands"
tags = ["out-of-order"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static const char *sum_source =
    "kernel void k(global uint *left, global const uint *right) {\n"
    "    left[get_global_id(0)] += right[get_global_id(0)];\n"
    "}\n";

int main(void) {
    start_out_of_order();
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_kernel sum = kernel_of(sum_source, "");
    cl_mem root = buffer_of(0);
    cl_mem branches[2] = {buffer_of(0), buffer_of(0)};
    cl_uint five = 5;
    cl_event filled, copied, changed[2], added;
    CHECK(clEnqueueFillBuffer(queue, root, &five, sizeof five, 0, BYTES, 0, NULL, &filled));
    for (cl_uint i = 0; i < 2; i++) {
        CHECK(clEnqueueCopyBuffer(queue, root, branches[i], 0, 0, BYTES, 1, &filled, &copied));
        changed[i] = append(queue, kernel, branches[i], i + 1, copied);
        CHECK(clSetKernelArg(sum, i, sizeof(cl_mem), &branches[i]));
    }
    size_t items = ITEMS;
    CHECK(clEnqueueNDRangeKernel(queue, sum, 1, NULL, &items, NULL, 2, changed, &added));
    CHECK(clWaitForEvents(1, &added));
    expect_buffer(queue, branches[0], 51 + 52);
    pass();
}
