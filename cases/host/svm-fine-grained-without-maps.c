/*+++
title = "Host and kernel take turns on a fine-grained allocation without maps"
about = """
Each launch must see what the host wrote before it, and the host what the launch wrote once it \
is complete."""
spec = "OpenCL API: Shared Virtual Memory; OpenCL API: Memory Consistency for SVM Allocations"
tags = ["svm"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained shared virtual memory");
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_uint *values = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    expect(values != NULL, "clSVMAlloc returned null");
    cl_uint digit = 7;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, values));
    CHECK(clSetKernelArg(kernel, 1, sizeof digit, &digit));
    for (cl_uint turn = 1; turn <= 3; turn++) {
        set_values(values, turn);
        cl_event done = launch(queue, kernel, NULL);
        CHECK(clWaitForEvents(1, &done));
        expect_values(values, turn * 10 + digit, "the allocation");
    }
    pass();
}
