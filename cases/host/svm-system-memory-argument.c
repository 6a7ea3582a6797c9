/*+++
title = "A kernel works on memory from malloc where the device shares the whole system's"
about = """
A device that reports CL_DEVICE_SVM_FINE_GRAIN_SYSTEM must take a pointer that it has never \
seen."""
spec = "OpenCL API: Shared Virtual Memory; OpenCL API: Setting Kernel Arguments"
tags = ["svm"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "shared system memory");
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_uint *values = malloc(BYTES);
    need(values != NULL, "more host memory");
    set_values(values, 1);
    cl_uint digit = 2;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, values));
    CHECK(clSetKernelArg(kernel, 1, sizeof digit, &digit));
    launch(queue, kernel, NULL);
    CHECK(clFinish(queue));
    expect_values(values, 12, "the host's memory");
    pass();
}
