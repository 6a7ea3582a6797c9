/*+++
title = "A sub-buffer's host pointer is its parent's plus its origin"
about = """
The parent uses host memory. The sub-buffer's size differs from its origin, so that the two \
cannot be confused."""
spec = "OpenCL API: Memory Object Queries"
tags = ["sub-buffer", "query"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    char *storage = aligned_alloc(alignment, 4 * alignment);
    need(storage != NULL, "more host memory");
    memset(storage, 0, 4 * alignment);
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4 * alignment, storage);
    cl_buffer_region third = {2 * alignment, alignment};
    cl_mem part = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &third);
    void *pointer = NULL;
    CHECK(clGetMemObjectInfo(part, CL_MEM_HOST_PTR, sizeof pointer, &pointer, NULL));
    expect(pointer != storage + third.size, "the host pointer is the parent's plus the size");
    expect(pointer == storage + third.origin, "the host pointer is not at the origin");
    pass();
}
