/*+++
title = "A non-blocking read of a rectangle writes only the rectangle"
about = """
Three rows of two values go from an 8 by 8 grid to the same place on the host. The values \
between the rows must stay."""
spec = "OpenCL API: Reading, Writing and Copying Buffer Objects"
tags = ["non-blocking"]
requires.opencl = "1.2"
+++*/
#include "host.h"

int main(void) {
    start();
    cl_uint values[ITEMS];
    set_values(values, 1);
    size_t pitch = 8 * sizeof(cl_uint);
    size_t origin[3] = {3 * sizeof(cl_uint), 2, 0};
    size_t region[3] = {2 * sizeof(cl_uint), 3, 1};
    cl_event gate = CREATE(clCreateUserEvent, context);
    cl_event done;
    CHECK(clEnqueueReadBufferRect(queue, buffer_of(7), CL_FALSE, origin, origin, region,
                                  pitch, 0, pitch, 0, values, 1, &gate, &done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &done));
    for (int i = 0; i < ITEMS; i++) {
        int in_columns = i % 8 >= 3 && i % 8 < 5;
        int in_rows = i / 8 >= 2 && i / 8 < 5;
        cl_uint wanted = in_columns && in_rows ? 7 : 1;
        expect(values[i] == wanted, "element %d holds %u, not %u", i, values[i], wanted);
    }
    pass();
}
