/*+++
title = "A rectangle that is copied out of a sub-buffer comes from the sub-buffer"
about = """
The sub-buffer is the second of four parts of its parent, so an origin that is dropped or \
added twice shows."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects; OpenCL API: Creating Buffer Objects"
tags = ["sub-buffer", "copy"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    size_t alignment = DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    size_t part = alignment > 4096 ? alignment : 4096, count = part / sizeof(cl_uint);
    /* Each of the parent's four parts holds its own number, from 1 to 4. */
    cl_uint *values = malloc(4 * part);
    need(values != NULL, "more host memory");
    for (size_t i = 0; i < 4 * count; i++) values[i] = 1 + i / count;
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4 * part, values);
    cl_buffer_region second = {part, part};
    cl_mem source = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &second);
    cl_mem target = buffer_of(0);
    size_t origin[3] = {0, 0, 0}, region[3] = {BYTES / 8, 8, 1};
    CHECK(clEnqueueCopyBufferRect(queue, source, target, origin, origin, region, BYTES / 4, 0, 0, 0,
                                  0, NULL, NULL));
    expect_buffer(queue, target, 2);
    pass();
}
