/*+++
title = "A buffer survives four threads that retain and release it at once"
about = """
A count that loses an update deletes the buffer while the program still holds it."""
spec = "OpenCL API: Multiple Host Threads; OpenCL API: Retaining and Releasing Memory Objects"
tags = ["threads", "lifetime"]
requires.opencl = "1.2"
+++*/
#include "host.h"

static cl_mem buffer;
static atomic_int deletions;

static void CL_CALLBACK count_deletion(cl_mem deleted, void *data) {
    (void)deleted;
    (void)data;
    deletions++;
}

static void *work(void *argument) {
    (void)argument;
    for (int turn = 0; turn < 50000; turn++) {
        CHECK(clRetainMemObject(buffer));
        CHECK(clReleaseMemObject(buffer));
        expect(deletions == 0, "the buffer was deleted while the program held it");
    }
    return NULL;
}

int main(void) {
    start();
    buffer = buffer_of(7);
    CHECK(clSetMemObjectDestructorCallback(buffer, count_deletion, NULL));
    on_four_threads(work);
    expect_buffer(queue, buffer, 7);
    pass();
}
