/*+++
title = "A kernel argument can point into the middle of a coarse-grained allocation"
about = """
The host writes and reads through maps. Only the second of three parts may change."""
spec = "OpenCL API: Shared Virtual Memory; OpenCL API: Setting Kernel Arguments"
tags = ["svm"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    cl_kernel kernel = kernel_of(APPEND_SOURCE, "");
    cl_uint *values = clSVMAlloc(context, CL_MEM_READ_WRITE, 3 * BYTES, 0);
    expect(values != NULL, "clSVMAlloc returned null");
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, values, 3 * BYTES, 0, NULL, NULL));
    for (int part = 0; part < 3; part++) set_values(values + part * ITEMS, part + 1);
    CHECK(clEnqueueSVMUnmap(queue, values, 0, NULL, NULL));

    cl_uint digit = 7;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, values + ITEMS));
    CHECK(clSetKernelArg(kernel, 1, sizeof digit, &digit));
    launch(queue, kernel, NULL);

    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, 3 * BYTES, 0, NULL, NULL));
    expect_values(values, 1, "the part before the pointer");
    expect_values(values + ITEMS, 27, "the kernel's part");
    expect_values(values + 2 * ITEMS, 3, "the part after the kernel's");
    pass();
}
