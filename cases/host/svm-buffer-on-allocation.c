/*+++
title = "A buffer that is made on a shared allocation uses it as its storage"
about = """
A launch changes the buffer, and the host reads the result through a map of the allocation."""
spec = "OpenCL API: Creating Buffer Objects; OpenCL API: Shared Virtual Memory"
tags = ["svm"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    cl_uint *values = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    expect(values != NULL, "clSVMAlloc returned null");
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, values, BYTES, 0, NULL, NULL));
    set_values(values, 1);
    CHECK(clEnqueueSVMUnmap(queue, values, 0, NULL, NULL));
    CHECK(clFinish(queue));

    cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, BYTES, values);
    append(queue, kernel_of(APPEND_SOURCE, ""), buffer, 2, NULL);
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, values, BYTES, 0, NULL, NULL));
    expect_values(values, 12, "the allocation");
    pass();
}
