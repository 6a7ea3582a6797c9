/*+++
title = "An event names its command, its queue and its context"
about = """
A driver that does a fill or a copy with a kernel of its own must still report the command that \
was enqueued."""
spec = "OpenCL API: Event Objects"
tags = ["event"]
requires.opencl = "1.2"
+++*/
#include "host.h"

#define EVENT_INFO(type, event, name) ({                          \
    type info = 0;                                                \
    CHECK(clGetEventInfo(event, name, sizeof info, &info, NULL)); \
    info;                                                         \
})

static void expect_command(cl_event event, cl_command_type wanted, const char *name) {
    CHECK(clWaitForEvents(1, &event));
    cl_command_type type = EVENT_INFO(cl_command_type, event, CL_EVENT_COMMAND_TYPE);
    cl_command_queue its_queue = EVENT_INFO(cl_command_queue, event, CL_EVENT_COMMAND_QUEUE);
    cl_context its_context = EVENT_INFO(cl_context, event, CL_EVENT_CONTEXT);
    expect(type == wanted, "the event of a %s has command type %u, not %u", name, type, wanted);
    expect(its_queue == queue, "the event of a %s names another queue", name);
    expect(its_context == context, "the event of a %s names another context", name);
}

int main(void) {
    start();
    cl_uint values[ITEMS] = {0};
    cl_mem buffer = buffer_of(1);
    cl_event event;
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, values, 0, NULL, &event));
    expect_command(event, CL_COMMAND_WRITE_BUFFER, "write");
    CHECK(clEnqueueFillBuffer(queue, buffer, values, sizeof *values, 0, BYTES, 0, NULL, &event));
    expect_command(event, CL_COMMAND_FILL_BUFFER, "fill");
    CHECK(clEnqueueCopyBuffer(queue, buffer_of(2), buffer, 0, 0, BYTES, 0, NULL, &event));
    expect_command(event, CL_COMMAND_COPY_BUFFER, "copy");
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, values, 0, NULL, &event));
    expect_command(event, CL_COMMAND_READ_BUFFER, "read");
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    expect_command(event, CL_COMMAND_MARKER, "marker");
    CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, &event));
    expect_command(event, CL_COMMAND_BARRIER, "barrier");
    pass();
}
