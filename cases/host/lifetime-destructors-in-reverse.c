/*+++
title = "A buffer's destructor callbacks are called from the last to the first"
about = """
No command has used the buffer. The queue and the context are released too, for a driver that \
deletes lazily."""
spec = "OpenCL API: Retaining and Releasing Memory Objects"
tags = ["lifetime", "callback"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static int ranks[3] = {2, 1, 0};
static atomic_int calls;

static void CL_CALLBACK check_rank(cl_mem deleted, void *rank) {
    (void)deleted;
    expect(calls == *(int *)rank, "the destructor callbacks were not called in reverse order");
    calls++;
}

int main(void) {
    start();
    cl_mem buffer = buffer_of(7);
    for (int i = 0; i < 3; i++) CHECK(clSetMemObjectDestructorCallback(buffer, check_rank, &ranks[i]));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseCommandQueue(queue));
    CHECK(clReleaseContext(context));
    await_calls(&calls, 3, "the destructor callback");
    pass();
}
