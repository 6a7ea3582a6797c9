/*+++
title = "Fills and copies move values between the host and two shared allocations"
about = """
The second allocation is filled, and its upper half is then replaced by values that came from \
the host through the first."""
spec = "OpenCL API: Shared Virtual Memory"
tags = ["svm", "non-blocking"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    cl_uint *first = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_uint *second = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
    expect(first && second, "clSVMAlloc returned null");
    cl_uint pattern = 3;
    cl_uint sent[ITEMS];
    cl_uint received[2 * ITEMS] = {0};
    set_values(sent, 7);
    CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, first, sent, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemFill(queue, second, &pattern, sizeof pattern, 2 * BYTES, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, second + ITEMS, first, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, received, second, 2 * BYTES, 0, NULL, NULL));
    expect_values(received, 3, "the filled half");
    expect_values(received + ITEMS, 7, "the copied half");
    pass();
}
