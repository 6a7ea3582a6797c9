/*+++
title = "An enqueued free hands its callback the pointers as they were in the call"
about = """
The list's memory may be reused once the call returns. A user event holds the command back until \
the list is cleared."""
spec = "OpenCL API: Shared Virtual Memory"
tags = ["svm", "callback"]
requires.opencl = "2.0"
+++*/
#include "host.h"

static void *allocations[2];
static void *list[2];
static atomic_int calls;

static void CL_CALLBACK inspect(cl_command_queue from, cl_uint count, void *pointers[], void *data) {
    expect(from == queue && data == &calls, "the callback was handed another queue or other user data");
    expect(count == 2, "the callback was handed %u pointers, not 2", count);
    expect(memcmp(pointers, allocations, sizeof allocations) == 0, "the callback was handed other pointers");
    calls++;
}

int main(void) {
    start_with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory");
    for (int i = 0; i < 2; i++) {
        list[i] = allocations[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
        expect(list[i] != NULL, "clSVMAlloc returned null");
    }
    cl_event gate = CREATE(clCreateUserEvent, context);
    CHECK(clEnqueueSVMFree(queue, 2, list, inspect, &calls, 1, &gate, NULL));
    list[0] = list[1] = NULL;
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    await_calls(&calls, 1, "the callback");
    pass();
}
