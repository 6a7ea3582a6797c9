/*+++
title = "A sub-buffer of a buffer on a shared allocation says that it uses one"
about = """
CL_MEM_USES_SVM_POINTER is true for such a buffer and for each of its sub-buffers."""
spec = "OpenCL API: Memory Object Queries"
tags = ["svm", "sub-buffer", "query"]
requires.opencl = "2.0"
+++*/
#include "host.h"

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * alignment, 0);
    expect(shared != NULL, "clSVMAlloc returned null");
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 2 * alignment, shared);
    cl_buffer_region half = {alignment, alignment};
    cl_mem part = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &half);
    cl_bool uses = CL_FALSE;
    CHECK(clGetMemObjectInfo(part, CL_MEM_USES_SVM_POINTER, sizeof uses, &uses, NULL));
    expect(uses, "the sub-buffer says that it uses no shared allocation");
    pass();
}
