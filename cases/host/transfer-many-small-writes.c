/*+++
title = "A thousand overlapping non-blocking writes land in order"
about = """
Write n stores n in element n and in the one after it, where the next write replaces it. A \
driver that gathers small writes must keep their order."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects; OpenCL API: Out-of-Order Execution of Kernels and Memory Object Commands"
tags = ["non-blocking"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define WRITES 1000

static cl_uint pairs[WRITES][2];
static cl_uint values[WRITES + 1];

int main(void) {
    start();
    cl_mem buffer = CREATE(clCreateBuffer, context, 0, sizeof values, NULL);
    for (cl_uint i = 0; i < WRITES; i++) {
        pairs[i][0] = pairs[i][1] = i;
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, i * sizeof(cl_uint), sizeof pairs[i],
                                   pairs[i], 0, NULL, NULL));
    }
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (cl_uint i = 0; i < WRITES; i++) expect(values[i] == i, "an element does not hold its last write");
    pass();
}
