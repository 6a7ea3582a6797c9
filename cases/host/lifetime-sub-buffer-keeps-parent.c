/*+++
title = "A sub-buffer keeps its released parent alive"
about = """
The parent's destructor callback must not be called, and its values must stay readable."""
spec = "OpenCL API: Retaining and Releasing Memory Objects"
tags = ["lifetime", "sub-buffer"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static atomic_int deletions;

static void CL_CALLBACK count_deletion(cl_mem deleted, void *data) {
    (void)deleted;
    (void)data;
    deletions++;
}

int main(void) {
    start();
    cl_uint values[2 * ITEMS];
    set_values(values, 7);
    set_values(values + ITEMS, 8);
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
    cl_buffer_region half = {0, BYTES};
    cl_mem child = CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &half);
    CHECK(clSetMemObjectDestructorCallback(parent, count_deletion, NULL));
    CHECK(clReleaseMemObject(parent));
    expect_buffer(queue, child, 7);
    expect(deletions == 0, "the parent was deleted before its sub-buffer");
    pass();
}
